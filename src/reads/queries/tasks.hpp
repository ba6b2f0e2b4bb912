#pragma once

#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"

namespace worklog {

// The order of every list of tasks: doing, blocked, todo, then closed; by priority; then the latest sign of
// life. Puts the first `count` in order, and drops the rest.
void keep_foremost(const State& state, std::vector<TaskRef>& tasks, std::size_t count);

struct TaskFilter {
  std::string_view status;  // A status, or "open", "ready" or "all".
  std::string_view label;
  std::size_t offset = 0;
  std::size_t limit = 0;
};

struct TaskList {
  std::string status;
  std::vector<TaskView> tasks;
  std::size_t offset = 0;
  std::size_t total = 0;
};

TaskList list_tasks(const Viewer& viewer, const TaskFilter& filter);

struct TaskDetail {
  TaskView task;
  std::string body;
  std::vector<std::string> labels;
  std::vector<std::string> needs;
  std::string parent;
  std::vector<std::string> children;
  std::vector<FileView> files;
  EntryPage page;  // Newest first.
};

TaskDetail task_detail(const Viewer& viewer, TaskRef task, std::size_t offset);

// A task's description in the shape of an entry, for reading a long one in pages.
EntryView task_as_entry(const Viewer& viewer, TaskRef task);

}  // namespace worklog
