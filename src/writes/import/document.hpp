#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "src/writes/import/front_matter.hpp"

namespace worklog::imports {

// Calls visit(line without its newline, where it starts).
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    visit(text.substr(start, end - start), start);
    start = end + 1;
  }
}

// A Markdown file. Its lines end in LF, however they were saved.
class Document {
 public:
  // Throws for what is not UTF-8, and for front matter that never ends.
  explicit Document(std::string_view file_text);

  const FrontMatter& front() const { return front_; }

  struct Part {
    std::string heading;
    std::string text;  // Trimmed, and without the lines that are only a comment.
  };
  // Cuts the text at the headings that `cuts` accepts. The first part is what comes before them. What looks
  // like a heading inside a code block, or between `<!-- X:BEGIN -->` and `<!-- X:END -->`, is none.
  std::vector<Part> parts(const std::function<bool(int level, std::string_view heading)>& cuts) const;

  // Cuts at the first heading for each name that `name_for` gives. What comes before them has the empty name.
  std::map<std::string, std::string> sections(
      const std::function<std::string_view(const std::string&)>& name_for) const;

  // The first heading of level 1, or a first one such as "## 3. Title". It is in no part.
  const std::string& title() const { return title_; }
  std::string text() const;

 private:
  struct Heading {
    int level = 0;
    std::string text;
    std::size_t start = 0;
    std::size_t end = 0;
  };
  void find_headings();

  FrontMatter front_;
  std::string body_;
  std::string title_;
  std::vector<Heading> headings_;
};

}  // namespace worklog::imports
