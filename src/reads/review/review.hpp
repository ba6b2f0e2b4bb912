#pragma once

#include <optional>
#include <string>

#include "src/reads/queries/viewer.hpp"
#include "src/store/git/git.hpp"

namespace worklog {

// Markdown for a pull request, from the events added since the merge base. It fits one GitHub comment.
// `tree` names the code as it is now.
std::string review_markdown(const Viewer& viewer, Git& git, const std::string& base_ref,
                            const std::optional<std::string>& tree);

}  // namespace worklog
