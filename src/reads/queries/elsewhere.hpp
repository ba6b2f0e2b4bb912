#pragma once

#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"

// What other worktrees have made of tasks, and what a merge left unsettled.
namespace worklog {

// The event by which another worktree has the task in a status that matters here; else kNone. A closing comes
// first, then work under way, then the latest. One older than our own status counts only if it holds the
// task.
EventRef status_elsewhere(const State& state, TaskRef task, Millis now);

// Doing in another worktree, and not stale.
bool is_held_elsewhere(const State& state, TaskRef task, Millis now);

// The tasks that are doing or blocked in other worktrees, the latest first.
std::vector<TaskView> work_elsewhere(const Viewer& viewer);

// A change of status that does not count, because its writer had not seen the task's closing.
struct Clash {
  std::string task;
  Status kept = Status::none;
  std::string kept_branch;
  Status overruled = Status::none;
  std::string overruled_branch;
};

// The latest first.
std::vector<Clash> clashes(const State& state);

}  // namespace worklog
