#include "src/writes/import/document.hpp"

#include <utility>

#include "src/base/json/parse.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/fields.hpp"

namespace worklog::imports {
namespace {

bool is_comment_line(std::string_view line) {
  return line.starts_with("<!--") && line.find("-->") == line.size() - 3;
}

bool is_rule_of(std::string_view line, char c) {
  return line.size() >= 3 && line.find_first_not_of(c) == std::string_view::npos;
}

// Takes the front matter off the text.
std::string take_front_matter(std::string& text) {
  const std::size_t opening = text.find_first_not_of(" \t\n");
  const std::size_t first = text.find('\n', opening);
  if (first == std::string::npos || trim(std::string_view(text).substr(0, first)) != "---") return {};
  for (std::size_t start = first + 1; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    if (line.starts_with("---") && trim(line) == "---") {
      std::string yaml = text.substr(first + 1, start - first - 1);
      text.erase(0, end);
      return yaml;
    }
    start = end + 1;
  }
  throw Error("its front matter has no closing ---");
}

std::string without_comments(std::string_view text) {
  std::string kept;
  for_each_line(text, [&](std::string_view line, std::size_t /*start*/) {
    if (!is_comment_line(trim(line))) kept.append(line).append("\n");
  });
  return std::string(trim(kept));
}

}  // namespace

Document::Document(std::string_view file_text) {
  if (!is_utf8(file_text) || contains(file_text, std::string_view("\0", 1)))
    throw Error("it is not saved as UTF-8");
  const std::string text = replace_all(replace_all(file_text, "\r\n", "\n"), "\r", "\n");
  for_each_line(text, [&](std::string_view line, std::size_t /*start*/) {
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    // On a Mac, the key that types # makes the next space a no-break one.
    body_.append(line.starts_with('#') ? replace_all(line, "\u00A0", " ") : line).append("\n");
  });
  front_ = FrontMatter(take_front_matter(body_));
  find_headings();
  auto title = std::ranges::find(headings_, 1, &Heading::level);
  if (!headings_.empty() && is_ascii_digit(headings_[0].text[0]) && title == headings_.end())
    title = headings_.begin();
  if (title == headings_.end()) return;
  title_ = title->text;
  body_.erase(title->start, title->end - title->start);
  find_headings();
}

void Document::find_headings() {
  headings_.clear();
  const std::size_t last_marker = body_.rfind(":END -->");
  bool is_marked = false;
  std::string_view fence;
  std::string_view previous;  // The line before, if it alone makes a paragraph.
  bool follows_blank = true;
  for_each_line(body_, [&](std::string_view raw, std::size_t start) {
    const std::string_view line = trim(raw);
    const std::string_view above =
        std::exchange(previous, std::exchange(follows_blank, line.empty()) ? raw : "");
    if (is_marked) {
      is_marked = !(is_comment_line(line) && line.ends_with(":END -->"));
    } else if (!fence.empty()) {
      if (line.starts_with(fence) && is_rule_of(line, fence[0])) fence = {};
    } else if (is_comment_line(line)) {
      is_marked = line.ends_with(":BEGIN -->") && last_marker != std::string::npos && start < last_marker;
    } else if (line.starts_with("~~~") ||
               (line.starts_with("```") &&
                line.find('`', line.find_first_not_of('`')) == std::string_view::npos)) {
      fence = line.substr(0, line.find_first_not_of(line[0]));
    } else if (const std::size_t level = line.find_first_not_of('#');
               level >= 1 && level <= 6 && is_ascii_space(line[level]) && !raw.starts_with("    ")) {
      headings_.push_back(
          {static_cast<int>(level), std::string(trim(line.substr(level))), start, start + raw.size()});
      previous = {};
    } else if (!above.empty() && !is_one_of(above[0], "-* ") &&
               (is_rule_of(line, '=') || is_rule_of(line, '-'))) {
      headings_.push_back(
          {line[0] == '=' ? 1 : 2, std::string(trim(above)), start - above.size() - 1, start + raw.size()});
    }
  });
}

std::vector<Document::Part> Document::parts(const std::function<bool(int, std::string_view)>& cuts) const {
  std::vector<Part> parts(1);
  std::size_t start = 0;
  for (const Heading& heading : headings_) {
    if (!cuts(heading.level, heading.text)) continue;
    parts.back().text = without_comments(std::string_view(body_).substr(start, heading.start - start));
    parts.push_back({.heading = heading.text});
    start = heading.end;
  }
  parts.back().text = without_comments(std::string_view(body_).substr(start));
  return parts;
}

std::map<std::string, std::string> Document::sections(
    const std::function<std::string_view(const std::string&)>& name_for) const {
  std::vector<std::string> names(1);
  std::vector<Part> found = parts([&](int /*level*/, std::string_view heading) {
    // "2. Context" is the context.
    const std::string name(
        name_for(bare(heading.substr(std::min(heading.find_first_not_of("0123456789"), heading.size())))));
    if (std::ranges::count(names, name) > 0) return false;
    names.push_back(name);
    return true;
  });
  std::map<std::string, std::string> sections;
  for (std::size_t index = 0; index < names.size(); ++index)
    sections[names[index]] = std::move(found[index].text);
  return sections;
}

std::string Document::text() const { return without_comments(body_); }

}  // namespace worklog::imports
