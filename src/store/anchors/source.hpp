#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "src/store/anchors/outline.hpp"
#include "src/store/anchors/sig.hpp"

namespace worklog::anchors {

// Larger files are generated or are data, and get whole-file links.
inline constexpr std::size_t kLargestSource = std::size_t{2} << 20;

// One version of a text file. Its outline and sketches are made when first asked for.
class Source {
 public:
  Source(std::string_view path, std::string text);

  // Why nothing can be anchored in it, such as "is binary"; empty if something can.
  std::string_view obstacle() const { return obstacle_; }
  const std::string& path() const { return path_; }
  const Language* language() const { return language_; }
  std::string_view text() const { return text_; }
  std::uint32_t line_count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  Lines all_lines() const { return {.first = 1, .last = line_count()}; }

  // The lines must exist.
  std::string_view text(Lines lines) const;
  // Without whitespace.
  std::string_view squeezed(Lines lines) const;

  const Outline& outline() const;
  const std::vector<Definition>& definitions() const { return outline().definitions; }
  const Sketch& sketch() const;
  // The definition must be one of ours.
  const Sketch& sketch(const Definition& definition) const;
  const Definition* innermost_around(Lines lines) const;

  // The definitions that a person could mean by `Scope.name` or `name`.
  // A leading package, or the file's or its folder's name, is passed over.
  std::vector<const Definition*> named(std::string_view name) const;

 private:
  std::string path_;
  std::string text_;
  const Language* language_;
  std::string_view obstacle_;
  std::vector<std::uint32_t> starts_{0};  // Of each line in text_, and then the end.
  std::string squeezed_;
  std::vector<std::uint32_t> squeezed_starts_{0};
  mutable std::optional<Outline> outline_;
  mutable std::optional<Sketch> sketch_;
  mutable std::vector<std::optional<Sketch>> sketches_;
};

}  // namespace worklog::anchors
