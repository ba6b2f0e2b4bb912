#include "src/store/anchors/sig.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "src/base/support/hash.hpp"
#include "src/store/anchors/tokens.hpp"

namespace worklog::anchors {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

// One odd multiplier for each cell.
constexpr auto kMultipliers = [] {
  std::array<std::uint64_t, kCells> powers{};
  std::uint64_t power = 1;
  for (std::uint64_t& slot : powers) slot = power *= CodeHash::kGolden;
  return powers;
}();

template <class Number>
bool read_number(std::string_view text, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc{} && end == text.data() + text.size();
}

// Takes a trailing `=2/3`, or the like with another sign, off the text.
bool take_ordinal(std::string_view& text, char sign, Ordinal& ordinal) {
  const std::size_t at = text.find(sign);
  if (at == std::string_view::npos) return true;
  const auto numbers = split(text.substr(at + 1), '/');
  text = text.substr(0, at);
  return numbers.size() == 2 && read_number(numbers[0], ordinal.nth) && read_number(numbers[1], ordinal.of) &&
         ordinal.nth > 0 && ordinal.nth <= ordinal.of;
}

}  // namespace

void MinHashes::add_words(std::string_view text, std::string_view but) {
  std::uint32_t* const least = least_.data();
  const std::uint64_t* const multipliers = kMultipliers.data();
  for_each_word(text, [&](std::string_view word) {
    if (word == but) return;
    const std::uint64_t hash = hash_bytes(word);
    for (int cell = 0; cell < kCells; ++cell) {
      const auto value = static_cast<std::uint32_t>((hash * multipliers[cell]) >> 32);
      least[cell] = value < least[cell] ? value : least[cell];
    }
  });
}

void MinHashes::add(const MinHashes& other) {
  for (int cell = 0; cell < kCells; ++cell) least_[cell] = std::min(least_[cell], other.least_[cell]);
}

Sketch MinHashes::sketch() const {
  Sketch sketch{};
  for (int cell = 0; cell < kCells; ++cell) sketch[cell] = static_cast<std::uint8_t>(least_[cell] & 15U);
  return sketch;
}

Sketch sketch_of(std::string_view text, std::string_view but) {
  MinHashes hashes;
  hashes.add_words(text, but);
  return hashes.sketch();
}

std::string format_sketch(const Sketch& sketch) {
  std::string text;
  for (const std::uint8_t cell : sketch) text += kHexDigits[cell];
  return text;
}

std::optional<Sketch> parse_sketch(std::string_view text) {
  if (text.size() != kCells || text.find_first_not_of(kHexDigits) != std::string_view::npos)
    return std::nullopt;
  Sketch sketch{};
  for (int cell = 0; cell < kCells; ++cell)
    sketch[cell] = static_cast<std::uint8_t>(kHexDigits.find(text[cell]));
  return sketch;
}

int score(const Sketch& one, const Sketch& other) {
  int agreeing = 0;
  for (int cell = 0; cell < kCells; ++cell) agreeing += static_cast<int>(one[cell] == other[cell]);
  return agreeing;
}

std::uint64_t CodeHash::since(CodeHash before, std::uint32_t length) const {
  for (std::uint64_t power = kGolden; length > 0; length >>= 1, power *= power) {
    if ((length & 1U) != 0) before.value_ *= power;
  }
  return (value_ - before.value_) >> 24;
}

std::uint64_t hash_of_code(std::string_view squeezed) {
  CodeHash hash;
  hash.add(squeezed);
  return hash.since({}, 0);
}

std::string format_sig(const Sig& sig) {
  std::string text = fmt::format("{:010x}.{}.{}.{}.{}", sig.hash, sig.length, format_sketch(sig.sketch),
                                 sig.rival, sig.namesakes);
  if (sig.copy.of > 1) text += fmt::format("={}/{}", sig.copy.nth, sig.copy.of);
  if (sig.overload.of > 1) text += fmt::format("~{}/{}+", sig.overload.nth, sig.overload.of);
  return text;
}

std::optional<Sig> parse_sig(std::string_view text) {
  Sig sig;
  std::string_view rest = text.substr(0, text.find('+'));
  if (!take_ordinal(rest, '~', sig.overload) || !take_ordinal(rest, '=', sig.copy)) return std::nullopt;
  const auto parts = split(rest, '.');
  const auto sketch = parts.size() == 5 ? parse_sketch(parts[2]) : std::nullopt;
  if (!sketch) return std::nullopt;
  sig.sketch = *sketch;
  const bool is_read = read_number(parts[0], sig.hash, 16) && read_number(parts[1], sig.length) &&
                       read_number(parts[3], sig.rival) && read_number(parts[4], sig.namesakes);
  const bool is_possible = sig.hash >> 40 == 0 && sig.length > 0 && sig.rival >= 0 && sig.rival <= kCells;
  return is_read && is_possible && format_sig(sig) == text ? std::optional(sig) : std::nullopt;
}

}  // namespace worklog::anchors
