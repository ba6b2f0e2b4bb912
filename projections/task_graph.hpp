#pragma once

#include <vector>

#include "projections/state.hpp"

// The two graphs over tasks: Role::need and Role::parent.
namespace worklog {

std::vector<TaskRef> edges_from(const State& state, TaskRef task, Role role);
TaskRef parent_of(const State& state, TaskRef task);
// These are in the order in which the tasks were made.
std::vector<TaskRef> children_of(const State& state, TaskRef task);
std::vector<TaskRef> dependents_of(const State& state, TaskRef task);

// By the log's order of their first events. A task with none comes last.
bool was_made_before(const State& state, TaskRef a, TaskRef b);

// A need that this log lacks is not known to be closed, so it counts as open.
std::vector<TaskRef> open_needs(const State& state, TaskRef task);

// The cycle that giving `task` these edges would close, from `task` back to it; else empty.
std::vector<TaskRef> cycle_through(const State& state, TaskRef task, const std::vector<TaskRef>& edges,
                                   Role role);

// One cycle among the open tasks, which only a merge can make; else empty.
std::vector<TaskRef> find_cycle(const State& state, Role role);

}  // namespace worklog
