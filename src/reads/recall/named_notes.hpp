#pragma once

#include "src/reads/queries/viewer.hpp"

namespace worklog {

// The current notes on the code, files and tasks that a text names, in that order.
std::vector<EventRef> notes_on_what_is_named(const Viewer& viewer, std::string_view text,
                                             const std::string& working_folder);

}  // namespace worklog
