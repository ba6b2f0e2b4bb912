#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"
#include "src/store/code/target.hpp"

namespace worklog {

// What is linked to the code that is now in a file, or in a folder.
struct Linked {
  std::vector<TaskRef> tasks;
  // Those on the target's lines; those on the whole file; those on its other code; and last those with no
  // link, through their task. In each group dead ends and decisions come first, and then the newest.
  std::vector<EventRef> entries;
  std::size_t on_target = 0;  // How many are in the first group.
};

Linked linked_to(const Viewer& viewer, const Target& target);

// Whether a task's link says what the task is about. A file that one of its notes merely named does not.
bool speaks_for_task(const State& state, const HeldLink& link);

// The entries that were committed along with some lines.
struct CommitReasons {
  std::string id;
  std::vector<EntryView> entries;
  std::size_t total = 0;
};

struct FileContext {
  Target target;
  std::vector<TaskView> tasks;
  std::size_t total_tasks = 0;
  EntryPage page;
  std::size_t on_target = 0;
  std::optional<CommitReasons> commit;
};

FileContext file_context(const Viewer& viewer, const Target& target, std::size_t offset);

}  // namespace worklog
