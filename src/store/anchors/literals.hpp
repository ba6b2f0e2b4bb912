#pragma once

#include <cstddef>
#include <string_view>

#include "src/store/anchors/language.hpp"

namespace worklog::anchors {

// Finds where comments and literals end. Each function gives the offset after the one that starts at `at`, or
// `at` itself if none does.
class Literals {
 public:
  Literals(std::string_view text, const Language& language) : text_(text), language_(language) {}

  std::size_t after_comment(std::size_t at) const;
  // `follows_value` tells a division from a regular expression.
  std::size_t after_literal(std::size_t at, bool follows_value);
  // The word that will end the here-document announced at `at`; empty if there is none.
  std::string_view heredoc_mark(std::size_t at) const;
  // From the end of the announcing line to the end of the mark.
  std::size_t after_heredoc(std::size_t at, std::string_view mark);
  std::size_t end_of_line(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }

 private:
  bool has(std::size_t at, std::string_view part) const {
    return at < text_.size() && text_[at] == part[0] && text_.substr(at).starts_with(part);
  }
  std::size_t after_quoted(std::size_t at, int depth);
  std::size_t after_interpolation(std::size_t bracket, int depth);
  std::size_t after_fenced(std::size_t at) const;
  std::size_t after_character(std::size_t at) const;
  std::size_t after_regex(std::size_t at);
  std::size_t after_percent(std::size_t at);

  std::string_view text_;
  const Language& language_;
  // A literal that never closes is taken for a plain sign. No other is tried within the stretch that it
  // searched, or a line of them would cost its square.
  std::size_t unclosed_until_ = 0;
  bool has_unclosed_heredoc_ = false;
};

}  // namespace worklog::anchors
