#include "src/store/anchors/spelling.hpp"

#include <algorithm>
#include <charconv>

#include "src/base/support/text.hpp"

namespace worklog::anchors {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool has_prefix = text.starts_with(prefix);
  if (has_prefix) text.remove_prefix(prefix.size());
  return has_prefix;
}

// One too large to hold is past the end of any file.
std::optional<std::uint64_t> take_number(std::string_view& text) {
  std::uint64_t number = UINT64_MAX;
  const auto digits = static_cast<std::size_t>(
      std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  text.remove_prefix(digits);
  return digits > 0 ? std::optional(number) : std::nullopt;
}

// A line, and a column that is ignored.
std::optional<std::uint64_t> take_position(std::string_view& text) {
  take_prefix(text, "L");
  const auto line = take_number(text);
  if ((take_prefix(text, ":") || take_prefix(text, "C")) && !take_number(text)) return std::nullopt;
  return line;
}

std::optional<Spelling::Span> parse_span(std::string_view text) {
  const auto first = take_position(text);
  const auto last = take_prefix(text, "-") || take_prefix(text, "–") ? take_position(text) : first;
  if (!first || !last || !text.empty()) return std::nullopt;
  return Spelling::Span{.first = *first, .last = *last};
}

}  // namespace

std::string dotted_name(std::string_view name) {
  if (name.ends_with("()") && !name.ends_with("operator()")) name.remove_suffix(2);
  std::string dotted = replace_all(replace_all(name, "::", "."), "#", ".");
  if (!contains(dotted, "operator")) dotted = replace_all(dotted, "->", ".");
  return join(split(dotted, '.'), ".");
}

Spelling parse_spelling(std::string_view text) {
  const std::size_t last_step = text.find_last_of("/\\", text.find("operator/")) + 1;
  const std::size_t sign = text.find_first_of("#:", last_step + 1);
  if (sign == std::string_view::npos) return {.path = text};
  std::string_view rest = text.substr(sign);
  Spelling spelling{.path = text.substr(0, sign)};
  const bool may_be_name = take_prefix(rest, "::") || take_prefix(rest, "#");
  if (!may_be_name) rest.remove_prefix(1);
  spelling.span = parse_span(rest);
  if (!spelling.span && may_be_name) {
    const std::size_t colon = rest.rfind(':');
    if (colon != std::string_view::npos && !rest.substr(0, colon).ends_with(':'))
      spelling.span = parse_span(rest.substr(colon + 1));
    spelling.name = dotted_name(spelling.span ? rest.substr(0, colon) : rest);
  }
  return spelling.names_code() ? spelling : Spelling{.path = text};
}

}  // namespace worklog::anchors
