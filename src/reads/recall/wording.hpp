#pragma once

#include <span>
#include <string>
#include <vector>

#include "src/reads/search/analyzer.hpp"

namespace worklog {

// One word of a text as the gate sees it: the search's term, and where it stood. Numbers, hashes and URLs are
// left out, since they differ each time that the same thing happens.
struct Word {
  std::uint32_t term : 27 = 0;
  bool is_aside : 1 = false;  // A part of an identifier, or a folder of a path. No pair is made with it.
  bool is_quoted : 1 = false;
  bool opens_line : 1 = false;
  bool is_in_title : 1 = false;
  bool opens_error : 1 = false;  // The label of a line that a program wrote: "TypeError:", "fatal:".
};

using Words = std::span<const Word>;

// Appends the words of a text.
void add_words(Analyzer& analyzer, std::string_view text, bool is_title, std::vector<Word>& words);

// Calls visit(first, second) for each two neighbours on one line.
template <class Visit>
void for_each_pair(Words words, Visit visit) {
  const Word* previous = nullptr;
  for (const Word& word : words) {
    if (word.opens_line) previous = nullptr;
    if (word.is_aside) continue;
    if (previous != nullptr) visit(*previous, word);
    previous = &word;
  }
}

// What stands for the title of a text that has none: its first sentence, or the start of that.
std::string_view opening_of(std::string_view text);

}  // namespace worklog
