#pragma once

#include "src/service/request.hpp"
#include "src/writes/commands/draft.hpp"

namespace worklog {

// Does all for a write that needs the disk or git, and so must not happen under the lock. It goes by the
// types in the table of tools: ids become whole, and paths and prose become links. `viewer` shows the log
// that the events will go to.
WriteCall draft_call(const Request& request, Arguments arguments, const Viewer& viewer, bool is_users_own);

}  // namespace worklog
