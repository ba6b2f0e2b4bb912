#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/store/git/git.hpp"

namespace worklog {

// The ids that `git add` would give to files and symbolic links of the working tree, by path; nothing if git
// cannot say. Ids are remembered in `scratch_folder` by each file's stamp, so that the cost follows what
// changed since the last time. That folder may be empty, for none.
std::optional<std::map<std::string, std::string>> blob_ids(Git& git, const std::vector<std::string>& paths,
                                                           const std::string& scratch_folder);

}  // namespace worklog
