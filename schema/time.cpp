#include "schema/time.hpp"

#include <fmt/core.h>

#include <chrono>

namespace worklog {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Negative unless both characters are digits.
int two_digits(std::string_view text, std::size_t at) {
  if (!is_digit(text[at]) || !is_digit(text[at + 1])) return -1;
  return (text[at] - '0') * 10 + (text[at + 1] - '0');
}

std::optional<Millis> parse_offset(std::string_view text) {
  if (text == "Z" || text == "z") return 0;
  // `date +%z` leaves the colon out.
  if (text.size() != 5 && (text.size() != 6 || text[3] != ':')) return std::nullopt;
  if (text[0] != '+' && text[0] != '-') return std::nullopt;
  const int hours = two_digits(text, 1);
  const int minutes = two_digits(text, text.size() - 2);
  if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59) return std::nullopt;
  return (text[0] == '-' ? -1 : 1) * (hours * kHour + minutes * kMinute);
}

}  // namespace

std::optional<Millis> parse_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const int century = two_digits(text, 0);
  const int year = two_digits(text, 2);
  const int month = two_digits(text, 5);
  const int day = two_digits(text, 8);
  if ((century | year | month | day) < 0) return std::nullopt;
  const auto date = std::chrono::year{century * 100 + year} / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days{date}.time_since_epoch().count() * kDay;
}

// Hot, or the compiler takes the path past so many checks for a rare one, and divides slowly on it.
[[gnu::flatten, gnu::hot]] std::optional<Millis> parse_instant(std::string_view text) {
  if (text.size() < 20 || text[13] != ':' || text[16] != ':') return std::nullopt;
  if (text[10] != 'T' && text[10] != 't' && text[10] != ' ') return std::nullopt;
  const auto date = parse_date(text.substr(0, 10));
  const int hour = two_digits(text, 11);
  const int minute = two_digits(text, 14);
  const int second = two_digits(text, 17);
  if (!date || (hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 60) return std::nullopt;

  Millis fraction = 0;
  std::size_t next = 19;
  if (text[next] == '.') {
    ++next;
    for (Millis scale = 100; next < text.size() && is_digit(text[next]); ++next, scale /= 10) {
      fraction += (text[next] - '0') * scale;
    }
    if (next == 20) return std::nullopt;
  }
  const auto offset = parse_offset(text.substr(next));
  if (!offset) return std::nullopt;
  return *date + hour * kHour + minute * kMinute + second * kSecond + fraction - *offset;
}

Millis start_of_day(Millis instant) { return instant - (instant % kDay + kDay) % kDay; }

std::string format_date(Millis instant) {
  const std::chrono::sys_days days{std::chrono::days{start_of_day(instant) / kDay}};
  const std::chrono::year_month_day date{days};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string format_instant(Millis instant) {
  const Millis time = instant - start_of_day(instant);
  return fmt::format("{}T{:02}:{:02}:{:02}.{:03}Z", format_date(instant), time / kHour, time / kMinute % 60,
                     time / kSecond % 60, time % kSecond);
}

}  // namespace worklog
