#include "schema/ids.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstring>

namespace worklog {
namespace {

// Reads eight lower-case digits at once, one in each byte of a word, since every line has an id.
struct HexReader {
  std::uint64_t wrong = 0;

  std::uint64_t read(const char* first_four, const char* last_four) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t kEach = 0x0101'0101'0101'0101;
    std::array<std::uint32_t, 2> halves{};
    std::memcpy(halves.data(), first_four, 4);
    std::memcpy(&halves[1], last_four, 4);
    const std::uint64_t text = halves[0] | std::uint64_t{halves[1]} << 32;
    std::uint64_t digits = ((text & 0x0f * kEach) + 9 * (text >> 6 & kEach)) & 0x0f * kEach;
    // Only digits come back unchanged when they are written out again.
    const std::uint64_t letters = (digits + 6 * kEach) >> 4 & kEach;
    wrong |= text ^ (digits + '0' * kEach + ('a' - '0' - 10) * letters);
    digits = (digits << 4 | digits >> 8) & 0x00ff'00ff'00ff'00ff;
    digits = (digits << 8 | digits >> 16) & 0x0000'ffff'0000'ffff;
    return (digits << 16 | digits >> 32) & 0xffff'ffff;
  }
};

}  // namespace

std::optional<Uuid> parse_uuid(std::string_view text) {
  if (text.size() != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-') {
    return std::nullopt;
  }
  HexReader hex;
  const char* const at = text.data();
  const Uuid id{.high = hex.read(at, at + 4) << 32 | hex.read(at + 9, at + 14),
                .low = hex.read(at + 19, at + 24) << 32 | hex.read(at + 28, at + 32)};
  return hex.wrong != 0 ? std::nullopt : std::optional(id);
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
  const std::uint64_t hash = hex.read(&text[5], &text[9]) << 32 | hex.read(&text[13], &text[17]);
  return hex.wrong != 0 ? std::nullopt : std::optional(hash);
}

std::string format_hash(std::uint64_t hash) { return fmt::format("xxh3:{:016x}", hash); }

}  // namespace worklog
