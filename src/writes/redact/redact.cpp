#include "src/writes/redact/redact.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "src/base/support/text.hpp"

namespace worklog {
namespace {

constexpr std::string_view kMark = "[redacted]";
constexpr std::size_t kLongestToken = 4096;

// Where a secret lies in the text that a matcher was given.
struct Span {
  std::size_t start = 0;
  std::size_t end = 0;
};

enum class Proof : std::uint8_t {
  prefix,  // The prefix and the length are proof enough.
  noise,   // The prefix also begins ordinary words and slugs, so the rest must look random.
  label,   // As `noise`, and the prefix is a label that stays.
};

struct TokenShape {
  std::string_view prefix;
  std::size_t least;        // Characters after the prefix.
  std::string_view extras;  // Allowed besides letters and digits.
  Proof proof = Proof::prefix;
};

constexpr auto kShapes = std::to_array<TokenShape>({
    {"ghp_", 30, ""},
    {"gho_", 30, ""},
    {"ghu_", 30, ""},
    {"ghs_", 30, ""},
    {"ghr_", 30, ""},
    {"github_pat_", 40, "_"},
    {"glpat-", 20, "_-"},
    {"gldt-", 20, "_-"},
    {"glrt-", 20, "_-"},
    {"ATATT3", 40, "_-="},
    {"AKIA", 16, ""},
    {"ASIA", 16, ""},
    {"AIza", 35, "_-"},
    {"ya29.", 30, "_-."},
    {"GOCSPX-", 24, "_-"},
    {"dop_v1_", 40, ""},
    {"npm_", 36, ""},
    {"pypi-AgE", 40, "_-"},
    {"dckr_pat_", 24, "_-"},
    {"sk-ant-", 40, "_-"},
    {"sk-proj-", 40, "_-"},
    {"sk-", 20, "_-", Proof::noise},
    {"hf_", 30, ""},
    {"gsk_", 40, ""},
    {"xai-", 40, ""},
    {"pplx-", 40, ""},
    {"r8_", 36, ""},
    {"sk_live_", 16, ""},
    {"rk_live_", 16, ""},
    {"sk_test_", 20, ""},
    {"whsec_", 24, ""},
    {"xoxb-", 20, "-"},
    {"xoxp-", 20, "-"},
    {"xoxa-", 20, "-"},
    {"xoxr-", 20, "-"},
    {"xoxs-", 20, "-"},
    {"xapp-1-", 20, "-"},
    {"SG.", 60, "_-.", Proof::noise},
    {"eyJhbGci", 30, "_-."},
    {"eyJ0eXAi", 30, "_-."},
    {"Bearer ", 24, "_-.+/=", Proof::label},
    {"AccountKey=", 40, "+/=", Proof::label},
    {"hooks.slack.com/services/", 30, "/", Proof::label},
});

std::size_t run_length(std::string_view text, std::string_view extras) {
  text = text.substr(0, kLongestToken);
  std::size_t length = 0;
  while (length < text.size() && (is_ascii_alnum(text[length]) || is_one_of(text[length], extras))) ++length;
  while (length > 0 && text[length - 1] == '.') --length;  // The sentence's.
  return length;
}

// A slug is short words between hyphens; a key has a long unbroken run, or mixes cases and digits.
bool looks_random(std::string_view token) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char c : token) {
    run = is_ascii_alnum(c) ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const bool is_mixed =
      std::ranges::any_of(token, is_ascii_upper) && std::ranges::any_of(token, is_ascii_digit);
  return longest >= 20 || (longest >= 12 && is_mixed);
}

std::optional<Span> match_token(std::string_view text) {
  for (const TokenShape& shape : kShapes) {
    if (text[0] != shape.prefix[0] || !text.starts_with(shape.prefix)) continue;
    const std::string_view rest = text.substr(shape.prefix.size());
    const std::string_view token = rest.substr(0, run_length(rest, shape.extras));
    if (token.size() < shape.least || (shape.proof != Proof::prefix && !looks_random(token))) continue;
    return Span{.start = shape.proof == Proof::label ? shape.prefix.size() : 0,
                .end = shape.prefix.size() + token.size()};
  }
  return std::nullopt;
}

std::optional<Span> match_private_key(std::string_view text) {
  if (!text.starts_with("-----BEGIN ")) return std::nullopt;
  const std::size_t dashes = text.substr(0, 64).find("-----", 5);
  if (dashes == std::string_view::npos || !contains(text.substr(0, dashes), "PRIVATE KEY"))
    return std::nullopt;
  const std::size_t body = dashes + 5;
  const std::size_t next = text.find("-----", body);
  if (next != std::string_view::npos && text.substr(next).starts_with("-----END ")) {
    const std::size_t last = text.substr(next, 64).find("-----", 5);
    return Span{.start = 0, .end = next + (last == std::string_view::npos ? 0 : last + 5)};
  }
  // A key cut short ends with its last line of base 64. The heading alone is only talk about keys.
  std::size_t end = body;
  for (;;) {
    const std::size_t line = std::min(text.find_first_not_of(" \t\r\n", end), text.size());
    const std::size_t length = run_length(text.substr(line), "+/=\\");
    if (length < 16) break;
    end = line + length;
  }
  return end == body ? std::nullopt : std::optional(Span{.start = 0, .end = end});
}

std::optional<Span> match_url_password(std::string_view text) {
  if (!text.starts_with("://")) return std::nullopt;
  std::string_view authority = text.substr(0, kLongestToken);
  authority = authority.substr(0, authority.find_first_of("/?# \t\r\n\"<>", 3));
  const std::size_t at = authority.rfind('@');
  const std::size_t colon = authority.find(':', 3);
  if (at == std::string_view::npos || colon == std::string_view::npos || colon + 1 >= at) return std::nullopt;
  const std::string_view password = authority.substr(colon + 1, at - colon - 1);
  if (password == kMark || password.starts_with("${")) return std::nullopt;
  return Span{.start = colon + 1, .end = at};
}

// AWS's secret keys have no prefix, so they are known by the name before them.
std::optional<Span> match_aws_secret(std::string_view text) {
  if (text[0] != 's' && text[0] != 'S') return std::nullopt;
  const std::string head = ascii_lower(text.substr(0, 17));
  if (head != "secret_access_key" && !head.starts_with("secretaccesskey")) return std::nullopt;
  const std::size_t value = text.find_first_not_of(" \t=:\"'", head[6] == '_' ? 17 : 15);
  const std::size_t length = value == std::string_view::npos ? 0 : run_length(text.substr(value), "+/");
  return length >= 40 ? std::optional(Span{.start = value, .end = value + length}) : std::nullopt;
}

// After an escape such as \n or %20, a word starts too.
bool starts_word(std::string_view text, std::size_t at) {
  return at == 0 || !is_ascii_alnum(text[at - 1]) || (at >= 2 && text[at - 2] == '\\') ||
         (at >= 3 && text[at - 3] == '%');
}

}  // namespace

std::string Redactor::clean_text(std::string_view text) {
  std::string cleaned;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    // A short key, as in a trial set-up, would match ordinary words.
    const bool is_own_key = own_key_.size() >= 8 && rest.starts_with(own_key_);
    std::optional<Span> secret =
        is_own_key ? Span{.start = 0, .end = own_key_.size()} : match_private_key(rest);
    if (!secret && starts_word(text, at)) secret = match_token(rest);
    if (!secret) secret = match_url_password(rest);
    if (!secret) secret = match_aws_secret(rest);
    if (secret) {
      cleaned.append(rest.substr(0, secret->start)).append(kMark);
      at += secret->end;
      ++count_;
    } else {
      cleaned += text[at++];
    }
  }
  return cleaned;
}

Json Redactor::clean(const Json& value) {
  if (value.is_text()) return clean_text(value.text());
  if (value.is_array()) return Json::array_of(value.items(), [&](const Json& item) { return clean(item); });
  if (!value.is_object()) return value;
  Json::Object members;
  for (const auto& [key, member] : value.members()) members.push_back({.key = key, .value = clean(member)});
  return members;
}

}  // namespace worklog
