#include "src/store/code/named_files.hpp"

#include <algorithm>
#include <unordered_set>

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

constexpr std::size_t kMostFiles = 10;
constexpr std::size_t kMostGuesses = 5000;
constexpr std::size_t kLongestName = 512;

// Without the punctuation of the sentence around it, or a position such as ":12:5" or "#L12".
std::string_view bare_name(std::string_view word) {
  while (!word.empty() && is_one_of(word.front(), "([{<\"'`*@")) word.remove_prefix(1);
  while (!word.empty() && is_one_of(word.back(), ")]}>\"'`*.,;:!?")) word.remove_suffix(1);
  const std::size_t last_step = word.find_last_of("/\\") + 1;
  return word.substr(0, word.find_first_of(":#", last_step));
}

// "build" is a word even where a script has that name; "Makefile" is a file.
bool looks_like_file(std::string_view name) {
  return name.find_first_of("./\\") != std::string_view::npos || (name.size() > 2 && is_ascii_upper(name[0]));
}

template <class IsSeparator, class Visit>
void for_each_run(std::string_view text, IsSeparator is_separator, Visit visit) {
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && !is_separator(text[end])) ++end;
    if (end > start) visit(text.substr(start, end - start));
    start = end + 1;
  }
}

bool may_link(const std::string& folded) {
  const std::string lower = ascii_lower(folded);
  if (lower.starts_with("~/")) return lower.ends_with(".md") || lower.ends_with(".markdown");
  return is_in_repository(folded) && !lower.starts_with(".worklog/") && !lower.starts_with(".git/");
}

class Finder {
 public:
  Finder(const std::vector<std::string>& linked, Paths& paths, const std::string& working_folder)
      : linked_(linked), paths_(paths), working_folder_(working_folder) {}

  void read(std::string_view text) {
    for_each_run(text, is_ascii_space, [&](std::string_view word) {
      // A name in quotes may hold spaces, and need not look like a file.
      const std::size_t quote = word.find_first_of("`\"'");
      if (quote <= 1) {
        const std::string_view rest = text.substr(word.data() - text.data() + quote + 1, kLongestName);
        if (guess(bare_name(rest.substr(0, rest.find(word[quote]))))) return;
      }
      if (is_url(bare_name(word)) || guess_word(word)) return;
      // It may be run together with other text: a Markdown link, a list, or a language without spaces.
      const auto is_punctuation = [](char c) { return is_one_of(c, "()[]{}<>\"'`*,;=|"); };
      for_each_run(word, is_punctuation, [&](std::string_view piece) {
        if (guess_word(piece) || is_url(piece)) return;
        for_each_run(
            piece, [](char c) { return !is_ascii(c); }, [&](std::string_view run) { guess_word(run); });
      });
    });
  }

  std::vector<std::string> take() { return std::move(found_); }

 private:
  bool guess_word(std::string_view word) {
    return looks_like_file(bare_name(word)) && guess(bare_name(word));
  }

  bool guess(std::string_view name) {
    if (found_.size() == kMostFiles || misses_.size() == kMostGuesses) return true;
    if (name.empty() || name.size() > kLongestName || misses_.contains(name)) return false;
    const auto is_file = [&](const std::string& path) {
      return platform::is_file(paths_.locate(path).value_or(""));
    };
    // Most guesses are ordinary words, and folding is the dearer test.
    const bool exists = is_file(std::string(name)) || is_file(working_folder_ + "/" + std::string(name));
    const std::string folded = exists ? paths_.fold(name, working_folder_) : "";
    if (!exists || !may_link(folded) || !is_file(folded)) {
      misses_.insert(name);
      return false;
    }
    if (std::ranges::count(linked_, folded) + std::ranges::count(found_, folded) == 0)
      found_.push_back(folded);
    return true;
  }

  const std::vector<std::string>& linked_;
  Paths& paths_;
  const std::string& working_folder_;
  std::unordered_set<std::string_view> misses_;
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> named_files(const std::vector<std::string>& texts,
                                     const std::vector<std::string>& linked, Paths& paths,
                                     const std::string& working_folder) {
  Finder finder(linked, paths, working_folder);
  for (const std::string& text : texts) finder.read(text);
  return finder.take();
}

}  // namespace worklog
