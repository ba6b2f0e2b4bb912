#pragma once

#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"

namespace worklog {

// What is linked to a file, or to anything in a folder.
struct Linked {
  std::vector<TaskRef> tasks;
  std::vector<EventRef> entries;  // Dead ends and decisions, then the rest; each newest first.
};

Linked linked_to(const State& state, Paths& paths, std::string_view folded_path);

struct FileContext {
  std::string path;
  std::vector<TaskView> tasks;
  std::size_t total_tasks = 0;
  EntryPage page;
};

FileContext file_context(const Viewer& viewer, Paths& paths, const std::string& folded_path,
                         std::size_t offset);

}  // namespace worklog
