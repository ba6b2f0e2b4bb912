#include <algorithm>
#include <array>

#include "src/base/support/text.hpp"
#include "src/writes/redact/looks.hpp"

namespace worklog::redact {
namespace {

enum class Names : std::uint8_t {
  password,  // A person may have chosen it.
  key,
  header,  // A scheme may come before the value.
  scheme,  // Only a space comes before the value.
};

struct Label {
  std::string_view word;  // It may end a longer name, as in DB_PASSWORD. `_` stands for any joiner, or none.
  Names names;
};

constexpr auto kLabels = std::to_array<Label>({
    {"password", Names::password},
    {"passwd", Names::password},
    {"passphrase", Names::password},
    {"pass", Names::password},
    {"pwd", Names::password},
    {"private_key", Names::key},
    {"secret_key_base", Names::key},
    {"secret_key", Names::key},
    {"secret", Names::password},
    {"token", Names::key},
    {"api_key", Names::key},
    {"access_key", Names::key},
    {"account_key", Names::key},
    {"authorization", Names::header},
    {"auth", Names::header},
    {"bearer", Names::scheme},
    {"basic", Names::scheme},
});

// Zero unless the text opens with the label.
std::size_t label_length(std::string_view text, std::string_view word) {
  std::size_t at = 0;
  for (const char wanted : word) {
    if (at == text.size()) return 0;
    if (wanted == '_') {
      at += is_one_of(text[at], "_-. ") ? 1 : 0;
    } else if ((text[at++] | ' ') != wanted) {
      return 0;
    }
  }
  return at < text.size() && !is_ascii_alnum(text[at]) ? at : 0;
}

// Past any of these characters, and colour codes.
std::size_t skip_over(std::string_view text, std::size_t at, std::string_view characters) {
  for (const std::size_t most = std::min(text.size(), at + 64); at < most; ++at) {
    if (text.substr(at).starts_with("\x1b[")) {
      at = std::min(text.substr(0, most).find('m', at), most - 1);
    } else if (!is_one_of(text[at], characters)) {
      break;
    }
  }
  return at;
}

// What stands between a label and its value.
struct Gap {
  std::size_t end = 0;
  bool assigns = false;
  bool is_literal = false;  // In quotes, or as NAME=value: not an expression of some program.
  char quote = 0;
};

Gap gap_after(std::string_view text, std::size_t label_end, Names names) {
  const std::size_t sign = skip_over(text, label_end, "\"'`\\]* \t");
  std::size_t at = sign;
  if (text.substr(at).starts_with("is ")) at += 3;
  const bool has_sign = at < text.size() && is_one_of(text[at], "=:>");
  if (has_sign) at += text.substr(at).starts_with("=>") || text.substr(at).starts_with(":=") ? 2 : 1;
  Gap gap{.end = skip_over(text, at, "\"'`\\* \t"), .assigns = has_sign};
  if (gap.end > label_end && is_one_of(text[gap.end - 1], "\"'`")) gap.quote = text[gap.end - 1];
  gap.is_literal =
      has_sign && (gap.quote == '"' || gap.quote == '\'' || (text[label_end] == '=' && gap.end == at));
  if (names == Names::header) {
    const std::string_view rest = text.substr(gap.end, 12);
    const std::size_t scheme = run_length(rest, "");
    if (rest.substr(scheme).starts_with(' ') && !looks_random(rest.substr(0, scheme))) gap.end += scheme + 1;
  }
  return gap;
}

std::string_view value_at(std::string_view text, char quote) {
  std::size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    if (c <= ' ' || !is_ascii(c) || c == '\\' || c == quote) break;
    if (quote != 0 && !is_one_of(c, "\"'`;&")) continue;
    // An ampersand may be in a password, or begin the next parameter.
    const std::string_view next = text.substr(length + 1, 40);
    const bool opens_parameter = next.substr(run_length(next, "_-")).starts_with('=');
    if (c == '&' || (c == ';' && quote != 0) ? opens_parameter : is_one_of(c, "\"'`;,<>()[]{}|")) break;
  }
  while (length > 0 && is_one_of(text[length - 1], ".:*;&")) --length;
  return text.substr(0, length);
}

// hunter22, S3cret!pw. Without a digit or a sign, a password cannot be told from a word.
bool looks_chosen(std::string_view value, bool is_literal) {
  if (value.size() < 7 || std::ranges::none_of(value, is_ascii_letter)) return false;
  const auto digits = std::ranges::count_if(value, is_ascii_digit);
  const bool has_sign = value.substr(0, value.size() - 1).find_first_of("!@#$%^&*") != std::string_view::npos;
  if (has_sign || value.back() == '!') return digits > 0 || (has_sign && is_literal);
  if (digits == 0 || value.find_first_of("_./:=") != std::string_view::npos) return false;
  const bool names_itself = contains(ascii_lower(value), "pass") || contains(ascii_lower(value), "secret");
  if (is_literal) return digits > 1 || !names_itself;
  return digits > 1 && value.size() > 7 && is_ascii_digit(value.back()) && !contains(value, "-");
}

bool is_secret(std::string_view value, const Gap& gap, Names names) {
  if (value.empty() || is_placeholder(value) || contains(value, "://")) return false;
  if (names == Names::scheme) return value.size() >= 12 && looks_random(value);
  // In a sentence, what follows the word may as well be a commit or an id.
  if (!gap.assigns) {
    return value.size() >= 16 && value.find_first_not_of("0123456789abcdef-") != std::string_view::npos &&
           value.find_first_of("/.:=") == std::string_view::npos && looks_random(value);
  }
  return looks_random(value) || (names == Names::password && looks_chosen(value, gap.is_literal));
}

}  // namespace

std::optional<Span> match_labelled(std::string_view text, std::string_view before) {
  for (const Label& label : kLabels) {
    const std::size_t length = (text[0] | ' ') == label.word[0] ? label_length(text, label.word) : 0;
    if (length == 0) continue;
    // The short ones also end other words: bypass, OLDPWD, OAuth.
    const bool is_inside_word = !before.empty() && is_ascii_letter(before.back());
    if (label.word.size() <= 5 && label.word != "token" && is_inside_word) continue;
    if (label.word == "pass" && !before.ends_with('_')) continue;  // Alone, it is what tests do.
    Gap gap = gap_after(text, length, label.names);
    const std::string_view word = before.substr(before.find_last_of(" \t\n") + 1);
    gap.assigns |= word.starts_with("--");
    const std::string_view rest = text.substr(gap.end);
    const std::string_view value = value_at(rest.substr(0, kJudgedBytes), gap.quote);
    const bool is_call = gap.quote == 0 && rest.substr(value.size()).starts_with('(') && !looks_random(value);
    if (gap.end == length || is_call || !is_secret(value, gap, label.names)) return std::nullopt;
    return Span{.start = gap.end, .end = gap.end + value_at(rest, gap.quote).size()};
  }
  return std::nullopt;
}

}  // namespace worklog::redact
