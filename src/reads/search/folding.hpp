#pragma once

#include <string>
#include <string_view>

namespace worklog {

enum class CharacterClass : std::uint8_t {
  separator,
  upper,
  lower,  // Also letters without case, and the marks that follow letters.
  digit,
  ideograph,  // Chinese, Japanese and Korean, which put no spaces between words.
};

CharacterClass classify(char32_t character);

// Case and compatibility forms folded, accents kept: the form that stemmers expect.
std::string fold_case(std::string_view word);
std::string fold_accents(std::string_view folded_word);

// English words that say nothing of what a text is about.
bool is_stop_word(std::string_view folded_word);

}  // namespace worklog
