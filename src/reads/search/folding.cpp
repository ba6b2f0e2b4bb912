#include "src/reads/search/folding.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <unordered_set>

#include "src/base/support/text.hpp"

namespace worklog {
namespace {

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                               static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                                               static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE));
  const std::unique_ptr<void, decltype(&std::free)> owner(bytes, &std::free);
  return length < 0 ? std::string(text)
                    : std::string(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(length));
}

// Latin, Greek and Cyrillic accents, and Hebrew and Arabic points. In other scripts a mark is a vowel.
bool is_accent(char32_t c) {
  return (c >= 0x300 && c <= 0x36F) || (c >= 0x5B0 && c <= 0x5BD) || (c >= 0x64B && c <= 0x652);
}

// These have no decomposition, yet people type them as plain letters.
char32_t plain_letter(char32_t c) {
  switch (c) {
    case U'ı': return 'i';
    case U'ø': return 'o';
    case U'ł': return 'l';
    case U'đ': return 'd';
    default: return c;
  }
}

}  // namespace

bool is_unspaced_letter(char32_t c) {
  return (c >= 0xE00 && c <= 0xEFF) || (c >= 0x1000 && c <= 0x109F) || (c >= 0x1780 && c <= 0x17FF) ||
         (c >= 0x1950 && c <= 0x1AAF) || (c >= 0x1B00 && c <= 0x1B7F) || (c >= 0xA980 && c <= 0xA9FF) ||
         (c >= 0xAA60 && c <= 0xAADF);
}

bool is_unspaced_mark(char32_t c) {
  if (c == 0x3099 || c == 0x309A || c == 0xFF9E || c == 0xFF9F) return true;
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return is_unspaced_letter(c) && (category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC);
}

CharacterClass classify(char32_t c) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NL || (c >= 0xFE00 && c <= 0xFE0F)) {
    return CharacterClass::separator;
  }
  const bool is_ideograph = (c >= 0x3005 && c <= 0xA48F) || (c >= 0xAC00 && c <= 0xD7AF) ||
                            (c >= 0xF900 && c <= 0xFAFF) || (c >= 0xFF66 && c <= 0xFF9F) ||
                            (c >= 0x20000 && c <= 0x3FFFF);
  if (is_ideograph) return CharacterClass::ideograph;
  if (category >= UTF8PROC_CATEGORY_ND) return CharacterClass::digit;
  if (is_unspaced_letter(c)) return CharacterClass::ideograph;
  return category == UTF8PROC_CATEGORY_LU ? CharacterClass::upper : CharacterClass::lower;
}

std::string fold_case(std::string_view word) {
  if (std::ranges::all_of(word, is_ascii)) return ascii_lower(word);
  // İ folds to an i with a second dot, which no stemmer knows.
  return replace_all(mapped(word, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD), "i\u0307", "i");
}

std::string fold_accents(std::string_view folded_word) {
  if (std::ranges::all_of(folded_word, is_ascii)) return std::string(folded_word);
  const std::string decomposed = mapped(folded_word, UTF8PROC_DECOMPOSE);
  std::string plain;
  for (std::size_t at = 0; at < decomposed.size();) {
    const char32_t character = next_character(decomposed, at);
    if (!is_accent(character)) append_character(plain, plain_letter(character));
  }
  return mapped(plain, UTF8PROC_COMPOSE);
}

bool is_stop_word(std::string_view folded_word) {
  // Particles such as "out", "up" and "off" stay, as in "out of memory" they carry the meaning.
  static const std::unordered_set<std::string_view> words = [] {
    const auto list = split(
        "a an the this that these those some any all each both such other same "
        "i me my we us our you your he him his she her it its itself they them their there here "
        "am is are was were be been being do does did doing have has had having "
        "can could may might must shall should will would "
        "of to in on at by for from with as into onto about between through during upon "
        "and or but nor if then than so because while also just very too not no "
        "what which who whom whose when where why how whether "
        "s t ll ve don doesn didn isn aren wasn weren hasn haven couldn shouldn wouldn",
        ' ');
    return std::unordered_set(list.begin(), list.end());
  }();
  return words.contains(folded_word);
}

}  // namespace worklog
