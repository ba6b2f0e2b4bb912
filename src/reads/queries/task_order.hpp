#pragma once

#include <span>
#include <vector>

#include "projections/state.hpp"
#include "src/reads/queries/views.hpp"

// The order of every list of tasks.
namespace worklog {

// By rank: doing, blocked, todo, then closed; by priority; then the latest sign of life. Puts the first
// `count` in order, and drops the rest.
void keep_highest_ranked(const State& state, std::vector<TaskRef>& tasks, std::size_t count);

// The same, but a plan stays together: it stands where its highest ranked member would, with each task's
// steps after it in the order in which they were made.
void keep_foremost(const State& state, std::vector<TaskRef>& tasks, std::size_t count);

// Gives each task of a listing its depth, as the rows go by.
class Nesting {
 public:
  void place(TaskView& task) {
    while (!ancestors_.empty() && ancestors_.back() != task.parent) ancestors_.pop_back();
    task.depth = ancestors_.size();
    ancestors_.push_back(task.id);
  }

 private:
  std::vector<std::string> ancestors_;
};

}  // namespace worklog
