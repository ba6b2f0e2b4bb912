#pragma once

#include <string>

#include "src/service/repository.hpp"

namespace worklog {

// Moves damaged lines and conflict markers to local/, and says what it did. No good line is altered. The
// removed lines are safe on disk before the log is replaced, in one step, so it may be killed at any moment.
std::string repair_log(Repository& repository);

}  // namespace worklog
