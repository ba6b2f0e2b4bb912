#pragma once

#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"

namespace worklog {

struct TouchedTask {
  TaskView task;
  bool handoff_missing = false;
  bool is_left_doing = false;
  std::vector<FileView> moved_files;  // Only for a task left doing.
};

struct SessionStatus {
  std::string session;
  bool has_written = false;
  std::vector<TouchedTask> touched;
  std::vector<TaskView> stale;  // Longest idle first.
};

SessionStatus session_status(const Viewer& viewer, std::string_view session, Millis now);

// Empty if nobody has written.
std::string latest_session(const State& state);

}  // namespace worklog
