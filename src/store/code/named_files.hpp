#pragma once

#include <string>
#include <vector>

#include "src/store/code/paths.hpp"

namespace worklog {

// Up to ten existing files that the texts name, folded, leaving out those already `linked`. Only files of the
// repository, and Markdown under the home folder, where agents keep their plans.
std::vector<std::string> named_files(const std::vector<std::string>& texts,
                                     const std::vector<std::string>& linked, Paths& paths,
                                     const std::string& working_folder);

}  // namespace worklog
