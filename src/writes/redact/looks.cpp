#include "src/writes/redact/looks.hpp"

#include <algorithm>

#include "schema/ids.hpp"
#include "src/base/support/text.hpp"

namespace worklog::redact {
namespace {

// A run of letters and digits, cut as a name would be: parse|HTTP|Header|2.
struct Pieces {
  std::size_t count = 0;
  std::size_t numbers = 0;
  std::size_t most_consonants = 0;  // In a row, within one piece.
};

Pieces pieces_of(std::string_view run) {
  Pieces pieces;
  std::size_t consonants = 0;
  for (std::size_t at = 0; at < run.size(); ++at) {
    const char c = run[at];
    const bool opens_word = is_ascii_upper(c) && at + 1 < run.size() && is_ascii_lower(run[at + 1]);
    if (at == 0 || is_ascii_digit(c) != is_ascii_digit(run[at - 1]) || opens_word ||
        (is_ascii_upper(c) && is_ascii_lower(run[at - 1]))) {
      ++pieces.count;
      pieces.numbers += is_ascii_digit(c) ? 1 : 0;
      consonants = 0;
    }
    consonants = is_ascii_letter(c) && !is_one_of(c, "aeiouyAEIOUY") ? consonants + 1 : 0;
    pieces.most_consonants = std::max(pieces.most_consonants, consonants);
  }
  return pieces;
}

// Random letters and digits change their kind about every second character, and names about every fifth.
bool is_random_run(std::string_view run) {
  if (run.size() < 10 || std::ranges::none_of(run, is_ascii_letter)) return false;
  const Pieces pieces = pieces_of(run);
  if (pieces.count >= 5 && run.size() < 3 * pieces.count) return true;
  const bool is_hex = run.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  if (is_hex && pieces.numbers > 0 && run.size() >= 12) return true;
  if (run.size() < 16) return false;
  if (pieces.numbers >= 3 || pieces.most_consonants >= (pieces.numbers > 0 ? 5U : 7U)) return true;
  if (run.size() >= 24 && run.size() < 4 * pieces.count && pieces.most_consonants >= 3) return true;
  const bool has_one_case =
      std::ranges::none_of(run, is_ascii_upper) || std::ranges::none_of(run, is_ascii_lower);
  return run.size() >= 20 && pieces.numbers > 0 && has_one_case;
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && !is_ascii_digit(name[0]) && !looks_random(name) &&
         std::ranges::all_of(name, [](char c) { return is_ascii_alnum(c) || is_one_of(c, "_:."); });
}

}  // namespace

std::size_t run_length(std::string_view text, std::string_view extras) {
  std::size_t length = 0;
  while (length < text.size() && (is_ascii_alnum(text[length]) || is_one_of(text[length], extras))) ++length;
  while (length > 0 && text[length - 1] == '.') --length;
  return length;
}

bool looks_random(std::string_view value) {
  // An example's UUID repeats one digit.
  if (value.size() == 36 && parse_uuid(ascii_lower(value))) return value.find_first_not_of(value[0]) < 8;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const std::string_view run = value.substr(at, run_length(value.substr(at), ""));
    if (is_random_run(run) && !is_placeholder(run)) return true;
    at += run.size();
  }
  return false;
}

bool is_placeholder(std::string_view value) {
  if (value.find_first_not_of("xX*._-#") == std::string_view::npos || value.starts_with("…")) return true;
  if (value.starts_with("${") || value.starts_with("$(") || value.starts_with("%(") ||
      value.starts_with("#{"))
    return true;
  if (value[0] == '$')
    return is_variable_name(value.substr(1)) || (value.size() == 2 && is_ascii_digit(value[1]));
  if (value[0] == '%') return value.size() == 2 || value.back() == '%';
  if (const std::size_t bracket = std::string_view("<{[").find(value[0]); bracket != std::string_view::npos)
    return value.back() == ">}]"[bracket];
  if (std::ranges::any_of(value, is_ascii_digit)) return false;
  const std::string lower = ascii_lower(value);
  const bool is_shouted = std::ranges::none_of(value, is_ascii_lower);
  return lower == "pass" || lower == "password" || lower == "passwd" || lower == "pwd" || lower == "token" ||
         lower.starts_with("your") ||
         (is_shouted && (contains(value, "PASS") || contains(value, "TOKEN") || contains(value, "SECRET") ||
                         value.ends_with("_KEY")));
}

}  // namespace worklog::redact
