#include "src/store/anchors/literals.hpp"

#include <algorithm>
#include <string>

#include "src/store/anchors/tokens.hpp"

namespace worklog::anchors {
namespace {

constexpr int kDeepestInterpolation = 8;
constexpr std::size_t kLongestFence = 16;      // C++ allows no more.
constexpr std::size_t kLongestCharacter = 12;  // '\u{10FFFF}'

}  // namespace

std::size_t Literals::after_comment(std::size_t at) const {
  for (const std::string_view sign : language_.line_comments) {
    if (!has(at, sign) || (language_.has(hash_attributes) && has(at, "#["))) continue;
    if (!language_.has(spaced_comments) || at == 0 || is_ascii_space(text_[at - 1])) return end_of_line(at);
  }
  for (const Quote& comment : language_.block_comments) {
    if (!has(at, comment.open)) continue;
    std::size_t depth = 1;
    for (at += comment.open.size(); at < text_.size() && depth > 0;) {
      if (has(at, comment.close)) {
        --depth;
        at += comment.close.size();
      } else if (language_.has(nested_comments) && has(at, comment.open)) {
        ++depth;
        at += comment.open.size();
      } else {
        ++at;
      }
    }
    break;
  }
  return at;
}

std::size_t Literals::after_literal(std::size_t at, bool follows_value) {
  const char sign = text_[at];
  if (language_.has(fenced_strings) && (sign == '"' || sign == '#')) {
    if (const std::size_t end = after_fenced(at); end != at) return end;
  }
  if (sign == '\'' && language_.has(character_literals)) return after_character(at);
  if (at < unclosed_until_) return at;
  if (language_.has(percent_literals)) {
    // `puts /x/` passes an argument, where `a / b` divides.
    if (at > 0 && text_[at - 1] == ' ' && !has(at + 1, " ") && !has(at + 1, "=")) follows_value = false;
    if (sign == '%' && !follows_value) return after_percent(at);
  }
  if (language_.has(regex_literals)) {
    if (sign == '/' && !follows_value) return after_regex(at);
    if (sign == '\'' && at > 0 && is_ascii_letter(text_[at - 1])) return at;  // Prose, in JSX.
  }
  return after_quoted(at, 0);
}

std::size_t Literals::after_quoted(std::size_t at, int depth) {
  const auto quote = std::ranges::find_if(language_.quotes, [&](const Quote& q) { return has(at, q.open); });
  if (quote == language_.quotes.end()) return at;
  std::size_t next = at + quote->open.size();
  while (next < text_.size() && (quote->spans_lines || text_[next] != '\n')) {
    if (has(next, quote->close)) return next + quote->close.size();
    if (!quote->interpolation.empty() && depth < kDeepestInterpolation && has(next, quote->interpolation)) {
      next = after_interpolation(next + quote->interpolation.size() - 1, depth + 1);
    } else if (text_[next] == '\\' && !quote->is_raw) {
      next += has(next + 1, "\r\n") ? 3 : 2;
    } else {
      ++next;
    }
  }
  unclosed_until_ = std::max(unclosed_until_, next);
  return at;
}

std::size_t Literals::after_interpolation(std::size_t bracket, int depth) {
  const char open = text_[bracket];
  const char close = open == '(' ? ')' : '}';
  std::size_t at = bracket + 1;
  for (std::size_t level = 1; at < text_.size() && level > 0;) {
    if (text_[at] == open) ++level;
    if (text_[at] == close) --level;
    at = std::max(at + (text_[at] == '\\' ? 2 : 1), at < unclosed_until_ ? at : after_quoted(at, depth));
  }
  return std::min(at, text_.size());
}

std::size_t Literals::after_fenced(std::size_t at) const {
  const std::string_view ahead = text_.substr(at, kLongestFence + 2);
  const char before = at > 0 ? text_[at - 1] : ' ';
  const std::size_t hashes = ahead.find_first_not_of('#');
  if (hashes == std::string_view::npos || ahead[hashes] != '"') return at;
  std::string close;
  if (language_.has(preprocessor)) {
    if (before != 'R' || hashes > 0 || !contains(ahead, "(")) return at;
    close = ")" + std::string(ahead.substr(1, ahead.find('(') - 1)) + "\"";
  } else {
    if (hashes == 0 && before != 'r') return at;
    close = "\"" + std::string(hashes, '#');
  }
  const std::size_t end = text_.find(close, at + hashes + 1);
  return end == std::string_view::npos ? text_.size() : end + close.size();
}

std::size_t Literals::after_character(std::size_t at) const {
  const std::string_view ahead = text_.substr(at, kLongestCharacter);
  if (ahead.size() < 3) return at;
  std::size_t end = 1;
  if (ahead[1] == '\\') {
    end = ahead.find('\'', 3);
  } else {
    next_character(ahead, end);
  }
  return end < ahead.size() && ahead[end] == '\'' ? at + end + 1 : at;
}

std::size_t Literals::after_regex(std::size_t at) {
  bool is_in_class = false;
  std::size_t next = at + 1;
  for (; next < text_.size() && text_[next] != '\n'; ++next) {
    const char c = text_[next];
    if (c == '/' && !is_in_class) return next + 1;
    if (c == '[' || c == ']') is_in_class = c == '[';
    if (c == '\\') ++next;
  }
  unclosed_until_ = next;
  return at;
}

std::size_t Literals::after_percent(std::size_t at) {
  constexpr std::string_view kOpeners = "([{<|!/";
  constexpr std::string_view kClosers = ")]}>|!/";
  std::size_t next = at + 1;
  if (next < text_.size() && is_one_of(text_[next], "qQwWiIrsx")) ++next;
  const std::size_t kind = next < text_.size() ? kOpeners.find(text_[next]) : std::string_view::npos;
  if (kind == std::string_view::npos) return at;
  for (std::size_t depth = 1; ++next < text_.size();) {
    if (text_[next] == kClosers[kind]) {
      if (--depth == 0) return next + 1;
    } else if (text_[next] == kOpeners[kind]) {
      ++depth;
    } else if (text_[next] == '\\') {
      ++next;
    }
  }
  unclosed_until_ = next;
  return at;
}

std::string_view Literals::heredoc_mark(std::size_t at) const {
  if (!language_.has(heredocs) || !has(at, "<<")) return {};
  const bool is_shell = language_.has(spaced_comments);
  if (is_shell && (has(at, "<<<") || (at > 0 && text_[at - 1] == '<'))) return {};
  const std::string_view ahead = text_.substr(at + 2, 80);
  const std::size_t start = ahead.find_first_not_of(is_shell || has(at, "<<<") ? "<-'\"\\ " : "-~'\"");
  if (start == std::string_view::npos || is_ascii_digit(ahead[start])) return {};
  std::size_t end = start;
  while (end < ahead.size() && is_word_byte(ahead[end])) ++end;
  return ahead.substr(start, end - start);
}

std::size_t Literals::after_heredoc(std::size_t at, std::string_view mark) {
  for (std::size_t end = at; end < text_.size() && !has_unclosed_heredoc_;) {
    const std::size_t start = end + 1;
    end = end_of_line(start);
    const std::string_view line = trim(text_.substr(start, end - start));
    if (line.starts_with(mark) && (line == mark || is_one_of(line[mark.size()], ";,)")))
      return static_cast<std::size_t>(line.data() - text_.data()) + mark.size();
  }
  has_unclosed_heredoc_ = true;
  return at;
}

}  // namespace worklog::anchors
