#include "src/writes/import/fields.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"

namespace worklog::imports {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Zero for a word that is no month.
int month_named(std::string_view word) {
  constexpr auto kMonths =
      std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                       "august", "september", "october", "november", "december"});
  const auto* const month =
      std::ranges::find_if(kMonths, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || month == kMonths.end() ? 0 : static_cast<int>(month - kMonths.begin()) + 1;
}

// Takes a day, in any usual spelling, off the front of the text, and gives it as YYYY-MM-DD. Empty if there
// is none.
std::string take_day(std::string_view& text, bool& is_ambiguous) {
  std::vector<std::string_view> numbers;
  int month = 0;
  while (!text.empty() && numbers.size() + (month > 0 ? 1 : 0) < 3) {
    const auto is_same_kind = is_ascii_digit(text[0]) ? is_ascii_digit : is_ascii_letter;
    const std::string_view run(text.begin(), std::ranges::find_if_not(text, is_same_kind));
    text.remove_prefix(std::max<std::size_t>(run.size(), 1));
    if (run.empty() || !is_ascii_digit(run[0])) {
      month = std::max(month, month_named(ascii_lower(run)));
    } else if (run.size() == 8 && numbers.empty()) {
      numbers = {run.substr(0, 4), run.substr(4, 2), run.substr(6)};
    } else {
      numbers.push_back(run);
    }
  }
  if (numbers.size() + (month > 0 ? 1 : 0) != 3) return {};
  const bool is_year_first = numbers.front().size() == 4;
  const std::string_view year = is_year_first ? numbers.front() : numbers.back();
  int day = first_number(is_year_first ? numbers.back() : numbers.front());
  if (month == 0) {
    month = first_number(numbers[1]);
    if (!is_year_first && month > 12) std::swap(month, day);
    is_ambiguous = !is_year_first && day <= 12 && day != month;
  }
  return fmt::format("{}-{:02}-{:02}", year, month, day);
}

// What follows the day, as RFC 3339 has it. Words, as in "2024-03-01 (revised)", are no time.
std::string time_in(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of("Tt, "), rest.size()));
  if (!contains(rest.substr(0, 3), ":")) return "00:00:00Z";
  const std::size_t end = std::min(rest.find_first_not_of("0123456789:."), rest.size());
  std::string zone = replace_all(ascii_lower(rest.substr(end)), " ", "");
  int hour = first_number(rest);
  if (zone.starts_with("am") || zone.starts_with("pm")) {
    hour = hour % 12 + (zone[0] == 'p' ? 12 : 0);
    zone.erase(0, 2);
  }
  if (zone.starts_with("utc") || zone.starts_with("gmt")) zone.erase(0, 3);
  const std::string_view minutes = rest.substr(0, end).substr(std::min(rest.find(':'), end));
  return fmt::format("{:02}{}{}{}", hour, minutes, minutes.size() == 3 ? ":00" : "",
                     zone.empty() ? "Z" : zone);
}

}  // namespace

std::string bare(std::string_view text) {
  std::string plain = ascii_lower(text);
  std::erase_if(plain, [](char c) { return !is_ascii_alnum(c); });
  return plain;
}

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string scalar_text(const Json& value) {
  if (const auto whole = value.integer()) return std::to_string(*whole);
  return value.is_number() ? value.dump() : std::string(value.text());
}

int first_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of(kDigits), text.size()));
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

Millis date_in(std::string_view field, std::string_view text, Millis otherwise) {
  text = trim(text);
  if (text.empty()) return otherwise;
  std::optional<Millis> instant = parse_instant(text);
  if (!instant) {
    std::string_view rest = text.substr(0, 100);
    bool is_ambiguous = false;
    const std::string day = take_day(rest, is_ambiguous);
    instant = parse_instant(day + "T" + time_in(rest));
    if (instant && is_ambiguous) {
      throw Error("`{}` is {}, where day and month cannot be told apart; write it as YYYY-MM-DD", field,
                  in_quotes(text, 40));
    }
  }
  // An offset can carry a date out of the years that RFC 3339 can write.
  if (!instant || !parse_instant(format_instant(*instant)))
    throw Error("`{}` is not a date such as 2026-01-31, but {}", field, in_quotes(text, 40));
  return *instant;
}

Millis date_of(const Json& object, std::initializer_list<std::string_view> fields, Millis otherwise) {
  for (const std::string_view field : fields) {
    if (const std::string text = scalar_text(object[field]); !text.empty())
      return date_in(field, text, otherwise);
  }
  return otherwise;
}

void set_status(Record& record, std::string_view word, Status otherwise) {
  const std::string status = bare(word);
  if (is_any_of(status, {"todo", "open", "pending", "new", "backlog", "ready", "notstarted"})) {
    record.status = Status::todo;
  } else if (is_any_of(status, {"doing", "inprogress", "started", "review", "inreview"})) {
    record.status = Status::doing;
  } else if (is_any_of(status, {"blocked", "deferred", "onhold", "waiting"})) {
    record.status = Status::blocked;
    if (status != "blocked") record.summary = fmt::format("Its status is {}.", in_quotes(trim(word), 30));
  } else if (is_any_of(status, {"done", "completed", "complete", "closed", "finished", "resolved"})) {
    record.status = Status::done;
  } else if (is_any_of(status, {"dropped", "cancelled", "canceled", "wontdo", "wontfix", "rejected",
                                "obsolete", "superseded", "duplicate"})) {
    record.status = Status::dropped;
  } else {
    record.status = otherwise;
    if (!trim(word).empty()) {
      record.remarks.push_back(
          fmt::format("tasks with the status {} became {}", in_quotes(trim(word), 30), name_of(otherwise)));
    }
  }
}

Priority priority_in(std::string_view word) {
  const std::string level = bare(word);
  if (is_any_of(level, {"high", "critical", "urgent"})) return Priority::high;
  return level == "medium" ? Priority::normal : priority_named(level);
}

void add_paragraph(std::string& body, std::string_view heading, std::string_view text) {
  if (trim(text).empty()) return;
  if (!body.empty()) body += "\n\n";
  if (!heading.empty()) body.append(heading).append(":\n");
  body += trim(text);
}

}  // namespace worklog::imports
