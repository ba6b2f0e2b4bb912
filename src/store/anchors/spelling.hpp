#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace worklog::anchors {

// A path, and what follows it to name code: `#Scope.name`, `::name`, `#name:12`, `:12`, `:12:5`, `:12-20` or
// `#L12-L20`. Nothing here is checked against a file, so the lines may be backwards, zero or too high.
struct Spelling {
  struct Span {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
  };

  std::string_view path;
  std::string name;  // With dots between its scopes, and without `()`.
  std::optional<Span> span;

  bool names_code() const { return !name.empty() || span.has_value(); }
};

// All of the text is the path if it has no such ending.
Spelling parse_spelling(std::string_view text);

// "A.b" for `A::b()`, `A#b` and `A->b`.
std::string dotted_name(std::string_view name);

}  // namespace worklog::anchors
