#pragma once

#include <string>
#include <string_view>

namespace worklog {

enum class CharacterClass : std::uint8_t {
  separator,
  upper,
  lower,  // Also letters without case, and the marks that follow letters.
  digit,
  ideograph,  // Of a script that puts no spaces between words: Chinese, Japanese, Korean, Thai and its kin.
};

CharacterClass classify(char32_t character);
// Of those scripts, the ones that spell words with letters: Thai, Lao, Burmese, Khmer and others near them.
bool is_unspaced_letter(char32_t character);
// A vowel sign, a tone mark or a voicing mark of those scripts, which belongs to the character before it.
bool is_unspaced_mark(char32_t character);

// Case and compatibility forms folded, accents kept: the form that stemmers expect.
std::string fold_case(std::string_view word);
std::string fold_accents(std::string_view folded_word);

// English words that say nothing of what a text is about.
bool is_stop_word(std::string_view folded_word);

}  // namespace worklog
