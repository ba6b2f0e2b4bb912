#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace worklog {

// Milliseconds since the epoch, or a duration.
using Millis = std::int64_t;

inline constexpr Millis kSecond = 1000;
inline constexpr Millis kMinute = 60 * kSecond;
inline constexpr Millis kHour = 60 * kMinute;
inline constexpr Millis kDay = 24 * kHour;

// RFC 3339 with any offset. Digits finer than a millisecond are dropped.
std::optional<Millis> parse_instant(std::string_view text);

// YYYY-MM-DD, as midnight UTC.
std::optional<Millis> parse_date(std::string_view text);

// UTC to the millisecond, as events store it.
std::string format_instant(Millis instant);
std::string format_date(Millis instant);

// Midnight UTC at or before the instant.
Millis start_of_day(Millis instant);

}  // namespace worklog
