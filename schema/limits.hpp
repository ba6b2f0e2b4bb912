#pragma once

#include <cstddef>
#include <cstdint>

// The stated limits. Input past one of them is refused.
namespace worklog::limits {

inline constexpr std::size_t kTitleCharacters = 500;
inline constexpr std::size_t kTextBytes = 100'000;
inline constexpr std::size_t kListItems = 200;
inline constexpr std::size_t kLineBytes = std::size_t{4} << 20;
inline constexpr std::size_t kNesting = 64;
inline constexpr std::size_t kHashedFileBytes = std::size_t{64} << 20;

// A `clock` stays below this, far from overflow.
inline constexpr std::int64_t kClock = std::int64_t{1} << 62;

// Some clients cut a tool's result at about 10,000 characters.
inline constexpr std::size_t kResultBytes = 9'500;
inline constexpr std::size_t kBriefingBytes = 7'500;
inline constexpr std::size_t kLeastBriefingBytes = 1'000;
inline constexpr std::size_t kMostBriefingBytes = 40'000;

}  // namespace worklog::limits
