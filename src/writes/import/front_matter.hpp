#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace worklog::imports {

// The YAML at the head of a Markdown file, as far as it gives texts and lists of texts.
//
// People and agents write `title: Fix: the thing`, which YAML refuses. So each key's value is parsed alone,
// and one that is refused is taken as it was typed. No alias is expanded and nothing nested is built, so
// neither can blow up.
class FrontMatter {
 public:
  FrontMatter() = default;
  explicit FrontMatter(std::string_view yaml) { read(yaml, {}); }

  bool empty() const { return values_.empty(); }
  // Case and joiners in a key do not matter. "metadata.type" is `type` under `metadata`.
  std::string text(std::string_view key) const;
  // Also of `a, b` without brackets.
  std::vector<std::string> list(std::string_view key) const;

 private:
  struct Value {
    std::vector<std::string> texts;
    bool is_list = false;
  };
  static Value parse_value(std::string_view typed);
  void read(std::string_view yaml, const std::string& outer_key);

  std::map<std::string, Value> values_;
};

}  // namespace worklog::imports
