#include "projections/task_graph.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace worklog {
namespace {

// The references of the event that last set these edges. Those in other roles are mixed in.
std::span<const Reference> references_for(const State& state, TaskRef task, Role role) {
  if (!state.knows_task(task)) return {};
  const Task& found = state.tasks()[task];
  return state.events().references(role == Role::need ? found.needs : found.parent);
}

std::vector<TaskRef> edges_to(const State& state, TaskRef task, Role role) {
  std::vector<TaskRef> sources;
  for (const TaskRef source : state.tasks().linked()) {
    if (std::ranges::any_of(references_for(state, source, role),
                            [&](const Reference& edge) { return edge.role == role && edge.task() == task; }))
      sources.push_back(source);
  }
  std::ranges::sort(sources, [&](TaskRef a, TaskRef b) { return was_made_before(state, a, b); });
  return sources;
}

}  // namespace

std::vector<TaskRef> edges_from(const State& state, TaskRef task, Role role) {
  std::vector<TaskRef> targets;
  for (const Reference& reference : references_for(state, task, role)) {
    if (reference.role == role) targets.push_back(reference.task());
  }
  return targets;
}

TaskRef parent_of(const State& state, TaskRef task) {
  return state.knows_task(task) ? TaskRef(state.events().target(state.tasks()[task].parent, Role::parent))
                                : kNone;
}

std::vector<TaskRef> children_of(const State& state, TaskRef task) {
  return edges_to(state, task, Role::parent);
}
std::vector<TaskRef> dependents_of(const State& state, TaskRef task) {
  return edges_to(state, task, Role::need);
}

bool was_made_before(const State& state, TaskRef a, TaskRef b) {
  if (!state.knows_task(a) || !state.knows_task(b)) return state.knows_task(a);
  return state.events().before(state.tasks()[a].events.front(), state.tasks()[b].events.front());
}

std::vector<TaskRef> open_needs(const State& state, TaskRef task) {
  std::vector<TaskRef> needs = edges_from(state, task, Role::need);
  std::erase_if(needs,
                [&](TaskRef need) { return state.has_task(need) && is_closed(state.tasks()[need].status); });
  return needs;
}

std::vector<TaskRef> cycle_through(const State& state, TaskRef task, const std::vector<TaskRef>& edges,
                                   Role role) {
  std::unordered_map<TaskRef, TaskRef> reached_from;
  std::vector<TaskRef> queue{task};
  for (std::size_t next = 0; next < queue.size() && !reached_from.contains(task); ++next) {
    const TaskRef from = queue[next];
    for (const TaskRef to : next == 0 ? edges : edges_from(state, from, role)) {
      if (reached_from.try_emplace(to, from).second) queue.push_back(to);
    }
  }
  if (!reached_from.contains(task)) return {};
  std::vector<TaskRef> cycle{task, reached_from[task]};
  while (cycle.back() != task) cycle.push_back(reached_from[cycle.back()]);
  std::ranges::reverse(cycle);
  return cycle;
}

std::vector<TaskRef> find_cycle(const State& state, Role role) {
  enum class Visit : std::uint8_t { never, on_path, finished };
  struct Step {
    TaskRef task;
    std::span<const Reference> remaining;
  };
  std::vector<Visit> visits(state.tasks().size(), Visit::never);
  std::vector<Step> path;  // Not the call stack, which a long chain of needs would overflow.
  const auto enter = [&](TaskRef task) {
    if (!state.has_task(task) || !state.tasks()[task].is_open() || visits[task] != Visit::never) return;
    visits[task] = Visit::on_path;
    path.push_back({.task = task, .remaining = references_for(state, task, role)});
  };
  for (const TaskRef start : state.tasks().linked()) {
    enter(start);
    while (!path.empty()) {
      Step& step = path.back();
      if (step.remaining.empty()) {
        visits[step.task] = Visit::finished;
        path.pop_back();
        continue;
      }
      const Reference edge = step.remaining.front();
      step.remaining = step.remaining.subspan(1);
      if (edge.role != role) continue;
      if (state.has_task(edge.task()) && visits[edge.task()] == Visit::on_path) {
        return cycle_through(state, edge.task(), edges_from(state, edge.task(), role), role);
      }
      enter(edge.task());
    }
  }
  return {};
}

}  // namespace worklog
