#pragma once

#include <optional>
#include <string>

#include "src/store/git/git.hpp"

namespace worklog {

// Names the code as it is in the working tree, committed or not, so that a test run can be matched with a
// pull request. Nothing if it cannot be known. docs/format.md has the definition, and blob_ids.hpp the use of
// the scratch folder.
std::optional<std::string> working_tree_hash(Git& git, const std::string& scratch_folder);

}  // namespace worklog
