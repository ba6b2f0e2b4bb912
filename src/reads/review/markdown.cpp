#include "src/reads/review/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"

namespace worklog {

std::string code_span(std::string_view text, std::size_t most_characters) {
  const std::string line = one_line(text, most_characters);
  std::size_t longest = 0;
  for (std::size_t run = 0; const char c : line) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  // GitHub's parser gives up on a very long run, so those are not passed on.
  if (longest > 20) return code_span(replace_all(line, "`", "'"), most_characters);
  const std::string fence(longest + 1, '`');
  return longest > 0 || line.empty() ? fmt::format("{0} {1} {0}", fence, line) : fence + line + fence;
}

std::string code_lines(std::string_view text, std::size_t most_bytes) {
  const std::string_view shown = first_bytes(text, most_bytes);
  std::string lines;
  for (const std::string_view line : split(shown, '\n')) {
    if (!trim(line).empty()) lines += "  \n  " + code_span(line, most_bytes);
  }
  if (shown.size() < text.size()) lines += fmt::format("  \n  ({} more bytes)", text.size() - shown.size());
  return lines;
}

}  // namespace worklog
