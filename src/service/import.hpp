#pragma once

#include "src/service/workspace.hpp"
#include "src/writes/import/beads.hpp"

namespace worklog {

// Stores the file's events that the log lacks. They are not forwarded.
ImportPlan import_beads(Workspace& workspace, const BeadsFile& file);

}  // namespace worklog
