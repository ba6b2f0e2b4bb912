#include "src/reads/queries/elsewhere.hpp"

#include <algorithm>
#include <ranges>

namespace worklog {

EventRef status_elsewhere(const State& state, TaskRef task, Millis now) {
  const auto known = state.statuses_elsewhere().find(task);
  if (known == state.statuses_elsewhere().end()) return kNone;
  const EventIndex& events = state.events();
  const Task& found = state.tasks()[task];
  const auto holds = [&](EventRef ref) {
    return events[ref].status == Status::doing && !found.is_stale(now);
  };
  const auto weight = [&](EventRef ref) {
    return is_closed(events[ref].status) ? 2 : static_cast<int>(holds(ref));
  };
  EventRef best = kNone;
  for (const EventRef ref : known->second) {
    const bool is_later = found.status_set == kNone || events.before(found.status_set, ref);
    if (!is_later && (!holds(ref) || found.status != Status::todo)) continue;
    if (best == kNone ||
        (weight(ref) != weight(best) ? weight(ref) > weight(best) : events.before(best, ref)))
      best = ref;
  }
  return best;
}

bool is_held_elsewhere(const State& state, TaskRef task, Millis now) {
  const EventRef there = status_elsewhere(state, task, now);
  return there != kNone && state.events()[there].status == Status::doing &&
         !state.tasks()[task].is_stale(now);
}

std::vector<TaskView> work_elsewhere(const Viewer& viewer) {
  const State& state = viewer.state();
  Timeline changes;
  for (const auto& [task, statuses] : state.statuses_elsewhere()) {
    const EventRef there = status_elsewhere(state, task, viewer.now());
    if (there == kNone || state.tasks()[task].is_stale(viewer.now())) continue;
    if (const Status status = state.events()[there].status;
        status == Status::doing || status == Status::blocked)
      changes.push_back(there);
  }
  state.events().sort(changes);
  std::vector<TaskView> tasks;
  for (const EventRef ref : std::views::reverse(changes))
    tasks.push_back(viewer.task(state.events()[ref].task));
  return tasks;
}

std::vector<Clash> clashes(const State& state) {
  const EventIndex& events = state.events();
  Timeline overruled;
  for (TaskRef task{0}; task < state.tasks().size(); ++task) {
    if (const EventRef change = state.tasks()[task].overruled(); change != kNone) overruled.push_back(change);
  }
  events.sort(overruled);
  std::vector<Clash> found;
  for (const EventRef change : std::views::reverse(overruled)) {
    const Task& task = state.tasks()[events[change].task];
    found.push_back({std::string(state.task_id(events[change].task)), task.status,
                     std::string(events.branch_of(task.status_set)), events[change].status,
                     std::string(events.branch_of(change))});
  }
  return found;
}

}  // namespace worklog
