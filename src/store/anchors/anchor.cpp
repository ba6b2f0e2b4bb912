#include "src/store/anchors/anchor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace worklog::anchors {
namespace {

constexpr std::size_t kMostWindowLines = 200'000;

Sig sig_of_text(const Source& source, Lines lines) {
  const std::string_view squeezed = source.squeezed(lines);
  return {.hash = hash_of_code(squeezed), .length = static_cast<std::uint32_t>(squeezed.size())};
}

void describe_definition(const Source& source, const Definition& definition, Sig& sig) {
  sig.sketch = source.sketch(definition);
  for (const Definition& other : source.definitions()) {
    if (&other == &definition) continue;
    if (other.name() == definition.name()) ++sig.namesakes;
    if (other.symbol == definition.symbol) {
      ++sig.overload.of;
      if (&other < &definition) ++sig.overload.nth;
    }
    // What holds it, or is within it, shares its words and its fate.
    if (!other.lines.overlaps(definition.lines))
      sig.rival = std::max(sig.rival, score(sig.sketch, source.sketch(other)));
  }
}

void describe_loose_range(const Source& source, Lines lines, Sig& sig) {
  sig.sketch = sketch_of(source.text(lines));
  const std::vector<int> scores = window_scores(source, lines.count(), sig.sketch);
  if (scores.empty()) sig.rival = kCells;
  for (std::uint32_t start = 0; start < scores.size(); ++start) {
    if (!lines.overlaps({.first = start + 1, .last = start + lines.count()}))
      sig.rival = std::max(sig.rival, scores[start]);
  }
}

}  // namespace

Anchor anchor_definition(const Source& source, const Definition& definition) {
  Anchor anchor{
      .symbol = definition.symbol, .lines = definition.lines, .sig = sig_of_text(source, definition.lines)};
  describe_definition(source, definition, anchor.sig);
  return anchor;
}

Anchor anchor_range(const Source& source, Lines lines) {
  Anchor anchor{.is_range = true, .lines = lines, .sig = sig_of_text(source, lines)};
  const Definition* around = source.innermost_around(lines);
  if (around != nullptr) {
    anchor.symbol = around->symbol;
    describe_definition(source, *around, anchor.sig);
  } else {
    describe_loose_range(source, lines, anchor.sig);
  }
  const auto runs = exact_runs(source, around != nullptr ? around->lines : source.all_lines(), anchor.sig);
  const auto earlier = std::ranges::count_if(runs, [&](Lines run) { return run.first < lines.first; });
  anchor.sig.copy = {.nth = static_cast<std::uint32_t>(earlier + 1),
                     .of = static_cast<std::uint32_t>(runs.size())};
  return anchor;
}

std::optional<Anchor> anchor_of(const Link& link) {
  const auto lines = parse_lines(link.lines);
  const auto sig = parse_sig(link.sig);
  if (!lines || !sig) return std::nullopt;
  const bool is_range = link.symbol.empty();
  return Anchor{
      .symbol = is_range ? link.in : link.symbol, .is_range = is_range, .lines = *lines, .sig = *sig};
}

void store_anchor(const Anchor& anchor, Link& link) {
  (anchor.is_range ? link.in : link.symbol) = anchor.symbol;
  link.lines = format_lines(anchor.lines);
  link.sig = format_sig(anchor.sig);
}

std::string format_lines(Lines lines) { return fmt::format("{}-{}", lines.first, lines.last); }

std::optional<Lines> parse_lines(std::string_view text) {
  const std::size_t dash = text.find('-');
  if (dash == std::string_view::npos) return std::nullopt;
  Lines lines;
  const auto read = [](std::string_view digits, std::uint32_t& number) {
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  };
  read(text.substr(0, dash), lines.first);
  read(text.substr(dash + 1), lines.last);
  const bool is_possible = lines.first > 0 && lines.first <= lines.last && lines.last <= kLargestSource;
  return is_possible && format_lines(lines) == text ? std::optional(lines) : std::nullopt;
}

std::vector<Lines> exact_runs(const Source& source, Lines within, const Sig& sig) {
  std::vector<Lines> runs;
  CodeHash before;
  CodeHash through;
  std::size_t length = 0;
  for (std::uint32_t first = within.first, next = first; first <= within.last; ++first) {
    const std::string_view line = source.squeezed({.first = first, .last = first});
    if (line.empty()) continue;
    for (; length < sig.length && next <= within.last; ++next) {
      const std::string_view added = source.squeezed({.first = next, .last = next});
      through.add(added);
      length += added.size();
    }
    if (length == sig.length && through.since(before, sig.length) == sig.hash)
      runs.push_back({.first = first, .last = next - 1});
    before.add(line);
    length -= line.size();
  }
  return runs;
}

std::vector<int> window_scores(const Source& source, std::uint32_t count, const Sketch& sketch) {
  if (count > source.line_count() || std::size_t{count} * source.line_count() > kMostWindowLines) return {};
  std::vector<MinHashes> lines(source.line_count());
  for (std::uint32_t line = 1; line <= lines.size(); ++line)
    lines[line - 1].add_words(source.text({.first = line, .last = line}));
  std::vector<int> scores;
  for (std::size_t start = 0; start + count <= lines.size(); ++start) {
    MinHashes window;
    for (std::size_t line = start; line < start + count; ++line) window.add(lines[line]);
    scores.push_back(score(sketch, window.sketch()));
  }
  return scores;
}

}  // namespace worklog::anchors
