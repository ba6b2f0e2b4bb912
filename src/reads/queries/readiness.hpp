#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "projections/state.hpp"

// Which tasks can be started, and which of them comes first.
namespace worklog {

// What keeps an open task from being taken.
enum class Obstacle : std::uint8_t {
  none,
  doing,
  blocked,
  held_elsewhere,
  blocked_elsewhere,
  closed_elsewhere,
  open_needs,
  open_steps
};

// Such as "waiting for a need", to follow a count.
std::string_view phrase_for(Obstacle obstacle);

// It is todo, no other worktree holds, blocks or has closed it, and every need is closed here, where its code
// is.
bool is_ready(const State& state, TaskRef task, Millis now);

bool has_label(const State& state, TaskRef task, std::string_view label);

// In the order in which they were made.
std::vector<TaskRef> open_steps(const State& state, TaskRef task);

struct Pick {
  TaskRef task = kNone;
  std::map<Obstacle, std::size_t> passed_over;
};

// The ready task with no open steps that has the highest priority, and of those the oldest. `label` and
// `ancestor` narrow the choice, if given.
Pick pick_next(const State& state, std::string_view label, TaskRef ancestor, Millis now);

}  // namespace worklog
