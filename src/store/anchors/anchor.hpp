#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/link.hpp"
#include "src/store/anchors/source.hpp"

namespace worklog::anchors {

// The part of a link that is about code, parsed.
struct Anchor {
  std::string symbol;  // For a range, the definition around it, if there is one.
  bool is_range = false;
  Lines lines;
  Sig sig;
};

Anchor anchor_definition(const Source& source, const Definition& definition);
// The lines must exist, and not all be blank.
Anchor anchor_range(const Source& source, Lines lines);

// Nothing if `lines` or `sig` is damaged.
std::optional<Anchor> anchor_of(const Link& link);
void store_anchor(const Anchor& anchor, Link& link);

std::string format_lines(Lines lines);
std::optional<Lines> parse_lines(std::string_view text);

// Every run of lines within these whose text is the anchor's, less the blank lines at its ends.
std::vector<Lines> exact_runs(const Source& source, Lines within, const Sig& sig);

// The score against this sketch of each run of `count` lines, by its first line less one. Empty where the
// file is so long that this would cost more than its outline.
std::vector<int> window_scores(const Source& source, std::uint32_t count, const Sketch& sketch);

}  // namespace worklog::anchors
