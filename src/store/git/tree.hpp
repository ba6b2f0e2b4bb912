#pragma once

#include <optional>
#include <string>

#include "src/store/git/git.hpp"

namespace worklog {

// Names the code as it is in the working tree, committed or not, so that a test run can be matched with a
// pull request. Nothing if git cannot say. docs/format.md has the definition.
std::optional<std::string> working_tree_hash(Git& git);

}  // namespace worklog
