#include "src/writes/arguments/leaked_markup.hpp"

#include <algorithm>

#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

// Whether the text stops at a closing tag, or at a bare value right after an opening one.
bool ends_in_markup(std::string_view text) {
  const std::size_t open = text.rfind('<');
  const std::size_t close = text.find('>', open);
  if (close == std::string_view::npos) return false;
  const std::string_view tail = trim(text.substr(close + 1));
  if (text[open + 1] == '/') return tail.empty();
  const bool is_word =
      std::ranges::all_of(tail, [](char c) { return is_ascii_alnum(c) || is_one_of(c, "-_"); });
  return !tail.empty() && (is_word || (tail.starts_with('[') && tail.ends_with(']')));
}

bool holds_argument(std::string_view text, std::string_view holder, std::string_view missing) {
  if (contains(text, fmt::format("parameter name=\"{}\">", missing))) return true;
  // A bare tag such as <title> is common in prose, so it counts only once the holder itself was closed.
  const std::size_t closed = std::min(text.find(fmt::format("</{}>", holder)), text.find("</parameter>"));
  return closed != std::string_view::npos && contains(text.substr(closed), fmt::format("<{}>", missing));
}

}  // namespace

void refuse_leaked_markup(const ToolSpec& tool, const Json& arguments) {
  for (const auto& [holder, value] : arguments.members()) {
    if (!ends_in_markup(value.text())) continue;
    for (const ArgumentSpec& argument : tool.arguments) {
      if (arguments.has(argument.name) || !holds_argument(value.text(), holder, argument.name)) continue;
      throw Error(
          "`{}` ends in tool-call markup that holds `{}`. Nothing was stored; send the call again, with `{}` "
          "as an "
          "argument of its own",
          holder, argument.name, argument.name);
    }
  }
}

}  // namespace worklog
