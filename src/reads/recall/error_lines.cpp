#include "src/reads/recall/error_lines.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <span>

#include "src/base/support/text.hpp"

namespace worklog {
namespace {

constexpr std::size_t kLongestLine = 1000;
constexpr std::size_t kLinesOfOneError = 8;  // The longest that were measured.
// A compiler's cause is its first error, and a runtime's is its last.
constexpr std::size_t kLinesFromEachEnd = 12;
constexpr std::size_t kClosingLines = 3;

constexpr auto kLabelEndings = std::to_array<std::string_view>({"error", "exception"});
constexpr auto kLabels = std::to_array<std::string_view>({"fatal", "panic", "fail", "failed", "failure"});

// These are all matched in lower case.
constexpr auto kSignsOfError = std::to_array<std::string_view>(
    {"error ",       "err!",      "exception ", "failed",     "fatal ",        "panicked",
     "cannot ",      "can't ",    "could not ", "couldn't ",  "unable to ",    "not found",
     "no such ",     "denied",    "refused",    "undefined ", "unresolved ",   "segmentation fault",
     "timed out",    "assertion", "aborted",    "invalid ",   "not permitted", "already in use",
     "out of memory"});
constexpr auto kSaidOfAnyFailure = std::to_array<std::string_view>({"traceback (most recent",
                                                                    "*** [",
                                                                    "ld returned ",
                                                                    "linker command failed",
                                                                    "build stopped",
                                                                    "build failed",
                                                                    "build failure",
                                                                    "compilation terminated",
                                                                    "could not compile",
                                                                    "aborting due to",
                                                                    "with exit code",
                                                                    "a complete log of this run",
                                                                    "for more information",
                                                                    "for full trace",
                                                                    "for a backtrace",
                                                                    "display a backtrace",
                                                                    "during handling of the above",
                                                                    "the above exception was",
                                                                    "short test summary",
                                                                    "npm error command",
                                                                    "npm error path",
                                                                    "npm error lifecycle",
                                                                    "there are test failures",
                                                                    "re-run maven",
                                                                    "test failed, to rerun"});

bool holds_any(std::string_view text, std::span<const std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(text, phrase); });
}

bool is_frame(std::string_view line) { return line.starts_with("at ") || line.starts_with("File \""); }

// "3 failed, 18 passed", "Failures: 1, Errors: 0".
bool is_tally(std::string_view lower) {
  for (const std::string_view noun : {" failed", " passed", " errors", " error ", " failing", " passing"}) {
    const std::size_t at = lower.find(noun);
    if (at == std::string_view::npos || at == 0 || !is_ascii_digit(lower[at - 1])) continue;
    // Not "connection to port 5432 failed".
    const std::string_view before = trim(lower.substr(0, lower.find_last_not_of("0123456789", at - 1) + 1));
    if (before.empty() || is_one_of(before.back(), ",;:=(|") || before.ends_with("found")) return true;
  }
  return contains(lower, "failures: ") && contains(lower, "errors: ");
}

// A test that passes may have any name.
bool reports_success(std::string_view lower) {
  return lower.starts_with("✓") || lower.starts_with("✔") || lower.starts_with("ok ") ||
         lower.ends_with(" ok") || contains(lower, " passed ") || lower.ends_with(" passed");
}

bool is_label(std::string_view word) {
  const std::string lower = ascii_lower(word);
  return std::ranges::count(kLabels, lower) > 0 ||
         std::ranges::any_of(kLabelEndings, [&](std::string_view ending) { return lower.ends_with(ending); });
}

std::size_t start_of_word(std::string_view line, std::size_t end) {
  while (end > 0 && (is_ascii_alnum(line[end - 1]) || line[end - 1] == '_')) --end;
  return end;
}

// The first and last few distinct lines of any number.
class Ends {
 public:
  void add(std::string_view line) {
    if (std::ranges::count(lines_, line) > 0) return;
    if (lines_.size() == 2 * kLinesFromEachEnd) lines_.erase(lines_.begin() + kLinesFromEachEnd);
    lines_.push_back(line);
  }
  std::vector<std::string> lines() const { return {lines_.begin(), lines_.end()}; }

 private:
  std::vector<std::string_view> lines_;
};

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\x1b' && text.substr(at + 1).starts_with('[')) {
      for (at += 2; at < text.size() && text[at] >= ' ' && text[at] < '@';) ++at;
    } else if (text[at] == '\x1b' && text.substr(at + 1).starts_with(']')) {  // A hyperlink's address.
      at = std::min(text.find_first_of("\a\\\n", at), text.size());
    } else if (text[at] == '\xE2' && at + 2 < text.size() && text[at + 1] == '\x80' &&
               is_one_of(text[at + 2], "\x98\x99\x9C\x9D")) {
      plain += '\'';
      at += 2;
    } else {
      plain += text[at] == '\r' ? '\n' : text[at];
    }
  }
  return plain;
}

ErrorLabel error_label(std::string_view line) {
  for (std::size_t end = 1; end < line.size(); ++end) {
    if (line[end] != ':' && line[end] != ']') continue;
    std::size_t stop = end;
    std::size_t begin = start_of_word(line, stop);
    // A code may stand between: "error TS2345:", "error[E0502]:".
    if (begin > 1 && begin < end && is_ascii_upper(line[begin]) && is_ascii_digit(line[end - 1]) &&
        is_one_of(line[begin - 1], " [")) {
      stop = begin - 1;
      begin = start_of_word(line, stop);
    }
    if (!is_label(line.substr(begin, stop - begin))) continue;
    if (is_frame(trim(line)) || is_tally(ascii_lower(line))) break;
    return {.begin = begin, .end = end + 1};
  }
  return {};
}

ErrorLines error_lines(std::string_view output, Ending ending) {
  if (ending == Ending::went_well) return {};
  const std::string text = plain_text(output);
  Ends signs;
  std::deque<std::string_view> last;
  std::size_t count = 0;
  bool has_label = false;
  bool is_message_due = false;  // The line before was a label with nothing after it.
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line =
        first_bytes(trim(std::string_view(text).substr(start, end - start)), kLongestLine);
    const std::string lower = ascii_lower(line);
    if (line.empty() || is_frame(line) || is_tally(lower) || holds_any(lower, kSaidOfAnyFailure)) continue;
    const bool is_labelled = static_cast<bool>(error_label(line));
    const bool is_sign = !reports_success(lower) && (is_labelled || holds_any(lower, kSignsOfError));
    if (is_sign || is_message_due) signs.add(line);
    is_message_due = is_sign && line.ends_with(':');
    has_label |= is_sign && is_labelled;
    last.push_back(line);
    if (++count > kLinesOfOneError) last.pop_front();
  }
  if (ending == Ending::unknown && signs.lines().empty()) return {};
  const bool is_short = count <= kLinesOfOneError;
  // With no label to go by, the cause is most often the last thing said.
  if (!has_label && (is_short || ending == Ending::failed)) {
    for (std::size_t index = is_short ? 0 : last.size() - kClosingLines; index < last.size(); ++index)
      signs.add(last[index]);
  }
  ErrorLines found{.each = signs.lines()};
  if (is_short) {
    found.together.assign(last.begin(), last.end());
  } else if (found.each.size() <= kLinesOfOneError) {
    found.together = found.each;
  }
  return found;
}

}  // namespace worklog
