#pragma once

#include <string>

#include "src/service/workspace.hpp"

namespace worklog {

// Appends this branch's lost events, or with `dismiss` erases them for good. Says what it did.
std::string recover_lost(Workspace& workspace, bool dismiss);

// For the briefing; empty unless events are known to be lost. The repository has just been viewed.
std::string loss_warning(Repository& repository);

}  // namespace worklog
