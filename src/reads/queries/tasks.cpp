#include "src/reads/queries/tasks.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "projections/task_graph.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/readiness.hpp"
#include "src/reads/queries/task_names.hpp"
#include "src/reads/queries/task_order.hpp"

namespace worklog {
namespace {

bool has_status(const State& state, TaskRef task, std::string_view wanted, Millis now) {
  const Status status = state.tasks()[task].status;
  if (wanted == "open") return !is_closed(status);
  if (wanted == "ready") return is_ready(state, task, now);
  return wanted == "all" || wanted == name_of(status);
}

}  // namespace

TaskList list_tasks(const Viewer& viewer, const TaskFilter& filter) {
  const State& state = viewer.state();
  std::vector<TaskRef> matches;
  for (TaskRef task{0}; task < state.tasks().size(); ++task) {
    if (!state.has_task(task) || !has_status(state, task, filter.status, filter.now)) continue;
    if (filter.label.empty() || has_label(state, task, filter.label)) matches.push_back(task);
  }
  TaskList list{.status = std::string(filter.status),
                .offset = std::min(filter.offset, matches.size()),
                .total = matches.size()};
  keep_foremost(state, matches, list.offset + filter.limit);
  Nesting nesting;
  for (const TaskRef task : std::span(matches).subspan(list.offset))
    nesting.place(list.tasks.emplace_back(viewer.task(task)));
  return list;
}

TaskDetail task_detail(const Viewer& viewer, TaskRef task, std::size_t offset, Millis now) {
  const State& state = viewer.state();
  std::vector<EventRef> entries;
  for (const EventRef ref : std::views::reverse(state.tasks()[task].events)) {
    if (state.events()[ref].is_entry() && !state.is_retracted(ref)) entries.push_back(ref);
  }
  std::vector<Step> steps;
  for (const TaskRef step : children_of(state, task)) {
    steps.push_back({.task = viewer.task(step), .is_ready = is_ready(state, step, now)});
    steps.back().task.depth = 1;
  }
  return {.task = viewer.task(task),
          .body = viewer.task_body(task),
          .labels = viewer.task_labels(task),
          .needs = task_ids(state, edges_from(state, task, Role::need)),
          .steps = std::move(steps),
          .files = viewer.files(task_links(state, task)),
          .page = viewer.page(entries, offset)};
}

EntryView task_as_entry(const Viewer& viewer, TaskRef task) {
  const TaskView view = viewer.task(task);
  return {.id = view.id,
          .at = viewer.state().events()[viewer.state().tasks()[task].events.front()].at,
          .task = view.id,
          .fields = Json::object({{"title", view.title}, {"body", viewer.task_body(task)}}),
          .files = viewer.files(task_links(viewer.state(), task))};
}

}  // namespace worklog
