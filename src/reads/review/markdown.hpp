#pragma once

#include <string>
#include <string_view>

// Stored text goes into Markdown only as code spans. Nothing else stops GitHub from making links, mentions
// and issue references of it.
namespace worklog {

// On one line.
std::string code_span(std::string_view text, std::size_t most_characters = 200);

// Line by line, to continue a list item. What passes `most_bytes` is counted.
std::string code_lines(std::string_view text, std::size_t most_bytes);

}  // namespace worklog
