#include "schema/ids.hpp"

#include <fmt/core.h>

#include <array>

namespace worklog {
namespace {

constexpr std::uint8_t kNotHex = 0x10;
constexpr auto kHexValues = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNotHex);
  for (std::uint8_t i = 0; i < 16; ++i) values[static_cast<unsigned char>("0123456789abcdef"[i])] = i;
  return values;
}();

// Without a branch per digit, since random digits defeat prediction and every line has an id.
struct HexReader {
  unsigned seen = 0;

  template <std::size_t Digits>
  std::uint64_t read(std::string_view text, std::size_t at) {
    std::uint64_t value = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Digits; ++i) {
      const std::uint8_t digit = kHexValues[static_cast<unsigned char>(text[at + i])];
      seen |= digit;
      value = value << 4 | digit;
    }
    return value;
  }
  bool failed() const { return (seen & kNotHex) != 0; }
};

}  // namespace

std::optional<Uuid> parse_uuid(std::string_view text) {
  if (text.size() != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-') {
    return std::nullopt;
  }
  HexReader hex;
  Uuid id;
  id.high = hex.read<8>(text, 0) << 32;
  id.high |= hex.read<4>(text, 9) << 16;
  id.high |= hex.read<4>(text, 14);
  id.low = hex.read<4>(text, 19) << 48;
  id.low |= hex.read<12>(text, 24);
  return hex.failed() ? std::nullopt : std::optional(id);
}

std::string format_uuid(Uuid id) {
  return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", id.high >> 32, id.high >> 16 & 0xffff,
                     id.high & 0xffff, id.low >> 48, id.low & 0xffff'ffff'ffff);
}

Uuid with_version(Uuid bits, unsigned version) {
  return {.high = (bits.high & ~std::uint64_t{0xf000}) | version << 12,
          .low = bits.low >> 2 | std::uint64_t{1} << 63};
}

std::string format_task_id(std::uint64_t bits) {
  std::string id = "t-";
  for (int i = 0; i < 8; ++i, bits >>= 5) id += "0123456789abcdefghjkmnpqrstvwxyz"[bits & 31];
  return id;
}

std::optional<std::uint64_t> parse_hash(std::string_view text) {
  if (text.size() != 21 || !text.starts_with("xxh3:")) return std::nullopt;
  HexReader hex;
  const std::uint64_t hash = hex.read<16>(text, 5);
  return hex.failed() ? std::nullopt : std::optional(hash);
}

std::string format_hash(std::uint64_t hash) { return fmt::format("xxh3:{:016x}", hash); }

}  // namespace worklog
