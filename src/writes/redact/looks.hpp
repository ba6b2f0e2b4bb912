#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// What the matchers of this folder share. A wrong guess either way is dear, as the log is committed and never
// edited, so a value is judged by its own spelling and not only by what stands before it.
namespace worklog::redact {

inline constexpr std::string_view kMark = "[redacted]";
// A value is judged by this much, so that a text of labels or prefixes costs no more than its length.
inline constexpr std::size_t kJudgedBytes = 200;

// Where a secret lies in the text that a matcher was given.
struct Span {
  std::size_t start = 0;
  std::size_t end = 0;
};

// How many letters, digits and `extras` open the text, less a sentence's full stop.
std::size_t run_length(std::string_view text, std::string_view extras);

// Whether a machine drew it, where a person would have written words: no name, slug, path or number does.
bool looks_random(std::string_view value);
// $NAME, <yours>, {{key}}, ****, YOUR_PASSWORD.
bool is_placeholder(std::string_view value);

// Each is given the text from some point on, and finds a secret that is announced right there.
std::optional<Span> match_labelled(std::string_view text, std::string_view before);
std::optional<Span> match_private_key(std::string_view text);
std::optional<Span> match_url_password(std::string_view text);

}  // namespace worklog::redact
