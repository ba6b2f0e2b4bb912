#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/store/git/git.hpp"

namespace worklog {

struct LineCommit {
  std::string id;
  std::vector<std::string> event_ids;  // Of the entries that it added to the log, but for imported ones.
};

// The commit that last changed one of these lines, whitespace aside. Nothing if that change is not committed,
// or git cannot say.
std::optional<LineCommit> commit_of_lines(Git& git, const std::string& path, std::uint32_t first,
                                          std::uint32_t last);

}  // namespace worklog
