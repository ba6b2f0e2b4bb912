#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/store/anchors/spelling.hpp"
#include "src/store/code/tracker.hpp"

namespace worklog {

// What a spelling such as `a.py#parse` or `a.py:5-9` names in the working tree.
struct Target {
  std::string path;  // Folded.
  // Where that code is. Nothing for a whole file, and for a name that was not found. A range is kept even if
  // the file lacks it.
  std::optional<anchors::Lines> lines;
  std::string symbol;       // With all its scopes if it was found, and else as it was typed.
  std::string remark;       // A sentence on why the code cannot be anchored; empty if it can.
  bool is_refused = false;  // The range is backwards or outside the file, as the remark says.

  bool is_anchorable() const { return lines && remark.empty(); }
};

// A file that really has such a name wins. It asks git nothing, and never throws.
Target parse_target(Tracker& tracker, std::string_view spelling, const std::string& working_folder);
// The same for a path that is already folded; the spelling's own path is ignored.
Target target_in(Tracker& tracker, const std::string& path, const anchors::Spelling& spelling);

// An anchor, or a link to the whole file if the target cannot be anchored.
Link link_to(Tracker& tracker, const Target& target);

}  // namespace worklog
