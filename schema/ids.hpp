#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace worklog {

// 128 bits that sort as their lower-case text does.
struct Uuid {
  std::uint64_t high = 0;
  std::uint64_t low = 0;
  auto operator<=>(const Uuid&) const = default;
};

// Only the canonical form: lower case, with hyphens.
std::optional<Uuid> parse_uuid(std::string_view text);
std::string format_uuid(Uuid id);

// Sets the version and variant: 4 for random bits, 8 for bits derived from a source.
Uuid with_version(Uuid bits, unsigned version);

// "t-" and eight Crockford base-32 characters.
std::string format_task_id(std::uint64_t bits);

// "xxh3:" and 16 hex digits.
std::optional<std::uint64_t> parse_hash(std::string_view text);
std::string format_hash(std::uint64_t hash);

}  // namespace worklog
