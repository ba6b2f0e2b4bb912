#include "src/store/code/target.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

using anchors::Definition;
using Definitions = std::vector<const Definition*>;

constexpr std::size_t kMostCandidates = 6;
constexpr std::size_t kQuotedName = 80;

std::string list_candidates(const Definitions& candidates) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < std::min(candidates.size(), kMostCandidates); ++at) {
    names.push_back(
        fmt::format("#{}:{}", one_line(candidates[at]->symbol, kQuotedName), candidates[at]->lines.first));
  }
  const std::size_t more = candidates.size() - names.size();
  return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

// Those that share the most pairs of letters with the name come first.
Definitions nearest_to(std::string_view name, const anchors::Source& source) {
  const std::string wanted = ascii_lower(anchors::bare_name(name).substr(0, kQuotedName));
  std::vector<std::pair<int, const Definition*>> ranked;
  for (const Definition& definition : source.definitions()) {
    const std::string have = ascii_lower(definition.name());
    int shared = 0;
    for (std::size_t at = 0; at + 1 < wanted.size(); ++at)
      shared += contains(have, wanted.substr(at, 2)) ? 4 : 0;
    ranked.emplace_back(static_cast<int>(have.size()) - shared, &definition);
  }
  std::ranges::sort(ranked);
  Definitions nearest;
  for (const auto& [rank, definition] : ranked) nearest.push_back(definition);
  return nearest;
}

Definitions meant_by(const anchors::Spelling& spelling, const anchors::Source& source) {
  if (spelling.span) {
    // The line settles it, however the scopes were spelled.
    Definitions around = source.named(anchors::bare_name(spelling.name));
    std::erase_if(around, [&](const Definition* one) {
      return one->lines.first > spelling.span->first || one->lines.last < spelling.span->first;
    });
    if (!around.empty()) return {around.back()};
  }
  Definitions found = source.named(spelling.name);
  // One with that very symbol has no longer name to go by.
  const auto is_further_in = [&](const Definition* one) { return one->symbol != spelling.name; };
  if (!std::ranges::all_of(found, is_further_in)) std::erase_if(found, is_further_in);
  return found;
}

void resolve_name(const anchors::Spelling& spelling, const anchors::Source& source, Target& target) {
  const Definitions found = meant_by(spelling, source);
  const std::string name = in_quotes(spelling.name, kQuotedName);
  const std::string file = in_quotes(target.path, kQuotedName);
  if (found.size() == 1) {
    target.symbol = found[0]->symbol;
    target.lines = found[0]->lines;
  } else if (!found.empty()) {
    target.remark = fmt::format("{} is ambiguous in {}: it may be {}.", name, file, list_candidates(found));
  } else if (source.language() == nullptr) {
    target.remark =
        fmt::format("{} was not looked for, as names are not known in files like {}; a range of lines works.",
                    name, file);
  } else if (!source.outline().is_complete) {
    target.remark = fmt::format("{} was not found in {}, whose brackets do not balance.", name, file);
  } else if (source.definitions().empty()) {
    target.remark = fmt::format("{} was not found in {}, which has no definitions.", name, file);
  } else {
    target.remark = fmt::format("{} was not found in {}, which has {}.", name, file,
                                list_candidates(nearest_to(spelling.name, source)));
  }
}

void resolve_range(anchors::Spelling::Span span, const anchors::Source& source, Target& target) {
  const std::string file = in_quotes(target.path, kQuotedName);
  const bool is_one = span.first == span.last;
  const std::string range =
      is_one ? fmt::format("Line {}", span.first) : fmt::format("The range {}-{}", span.first, span.last);
  target.is_refused = span.first == 0 || span.first > span.last || span.last > source.line_count();
  if (target.is_refused) {
    std::string_view fault = span.first == 0 ? "starts before line 1" : "is past the end";
    if (span.first > span.last) fault = "is backwards";
    target.remark =
        fmt::format("{} {}: {} has {}.", range, fault, file, counted(source.line_count(), "line"));
  } else if (target.lines && source.squeezed(*target.lines).empty()) {
    target.remark = fmt::format("{} of {} is blank.", range, file);
  }
}

std::string_view why_unread(Tracker& tracker, const std::string& path) {
  FileCache& files = tracker.files();
  if (files.is_absent(path)) return "does not exist";
  if (!tracker.paths().stays_inside(path)) return "is outside the repository";
  if (!files.is_file(path)) return "is not a file";
  return files.stamp(path).size > anchors::kLargestSource ? "is too large" : "cannot be read";
}

}  // namespace

Target target_in(Tracker& tracker, const std::string& path, const anchors::Spelling& spelling) {
  Target target{.path = path, .symbol = spelling.name};
  if (!spelling.names_code()) return target;
  const auto span = spelling.name.empty() ? spelling.span : std::nullopt;
  if (span && span->first > 0 && span->first <= span->last && span->last <= anchors::kLargestSource) {
    target.lines = {.first = static_cast<std::uint32_t>(span->first),
                    .last = static_cast<std::uint32_t>(span->last)};
  }
  const auto source = tracker.files().source(path);
  if (const std::string_view obstacle = source ? source->obstacle() : why_unread(tracker, path);
      !obstacle.empty()) {
    target.remark =
        fmt::format("{} {}, so no code in it can be named.", in_quotes(path, kQuotedName), obstacle);
  } else if (span) {
    resolve_range(*span, *source, target);
  } else {
    resolve_name(spelling, *source, target);
  }
  return target;
}

Target parse_target(Tracker& tracker, std::string_view spelling, const std::string& working_folder) {
  const anchors::Spelling parsed = anchors::parse_spelling(trim(spelling));
  std::string whole = tracker.paths().fold(spelling, working_folder);
  if (!parsed.names_code() || is_url(whole)) return {.path = std::move(whole)};
  const platform::FileType type = tracker.files().stamp(whole).type;
  if (type == platform::FileType::regular || type == platform::FileType::folder)
    return {.path = std::move(whole)};
  const std::string path = tracker.paths().fold(parsed.path, working_folder);
  // "issue#12" and "localhost:8080" name no code.
  if (!tracker.files().is_file(path) && anchors::extension_of(path).empty())
    return {.path = std::move(whole)};
  return target_in(tracker, path, parsed);
}

Link link_to(Tracker& tracker, const Target& target) {
  Link link{.path = target.path, .hash = tracker.hash(target.path)};
  const auto source = target.is_anchorable() ? tracker.files().source(target.path) : nullptr;
  if (!source || !target.lines || target.lines->last > source->line_count()) return link;
  if (target.symbol.empty()) store_anchor(anchor_range(*source, *target.lines), link);
  for (const Definition& definition : source->definitions()) {
    if (definition.symbol != target.symbol || definition.lines != *target.lines) continue;
    store_anchor(anchor_definition(*source, definition), link);
    break;
  }
  return link;
}

}  // namespace worklog
