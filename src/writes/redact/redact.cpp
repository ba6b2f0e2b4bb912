#include "src/writes/redact/redact.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "src/base/support/text.hpp"
#include "src/writes/redact/looks.hpp"

namespace worklog {
namespace {

using redact::Span;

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
    {"hooks.slack.com/services/", 30, "/", Proof::label},
});

std::optional<Span> match_token(std::string_view text) {
  for (const TokenShape& shape : kShapes) {
    if (text[0] != shape.prefix[0] || !text.starts_with(shape.prefix)) continue;
    const std::string_view rest = text.substr(shape.prefix.size());
    const std::string_view token =
        rest.substr(0, redact::run_length(rest.substr(0, redact::kJudgedBytes), shape.extras));
    if (token.size() < shape.least || redact::is_placeholder(token)) continue;
    if (shape.proof != Proof::prefix && !redact::looks_random(token)) continue;
    return Span{.start = shape.proof == Proof::label ? shape.prefix.size() : 0,
                .end = shape.prefix.size() + redact::run_length(rest, shape.extras)};
  }
  return std::nullopt;
}

// After an escape such as \n, %20 or a colour code, a word starts too.
bool starts_word(std::string_view before) {
  const std::size_t size = before.size();
  if (size == 0 || !is_ascii_alnum(before.back())) return true;
  if ((size >= 2 && before[size - 2] == '\\') || (size >= 3 && before[size - 3] == '%')) return true;
  if (size < 2 || (before.back() != 'm' && before.back() != 'K')) return false;
  const std::size_t opening = before.find_last_not_of("0123456789;", size - 2);
  return opening != std::string_view::npos && before[opening] == '[';
}

// `before` is the little that precedes the text.
std::optional<Span> match_secret(std::string_view text, std::string_view before) {
  if (text[0] == '-') return redact::match_private_key(text);
  if (text[0] == ':') return redact::match_url_password(text);
  if (!is_ascii_letter(text[0])) return std::nullopt;
  const std::optional<Span> token = starts_word(before) ? match_token(text) : std::nullopt;
  return token ? token : redact::match_labelled(text, before);
}

}  // namespace

std::string Redactor::clean_text(std::string_view text) {
  constexpr std::size_t kLookBehind = 40;
  std::string cleaned;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const std::size_t behind = std::min(at, kLookBehind);
    // A short key, as in a trial set-up, would match ordinary words.
    const bool is_own_key = own_key_.size() >= 8 && rest.starts_with(own_key_);
    const std::optional<Span> secret = is_own_key ? Span{.start = 0, .end = own_key_.size()}
                                                  : match_secret(rest, text.substr(at - behind, behind));
    if (!secret) {
      ++at;
      continue;
    }
    cleaned.append(text.substr(copied, at + secret->start - copied)).append(redact::kMark);
    copied = at += secret->end;
    ++count_;
  }
  return cleaned.append(text.substr(copied));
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
