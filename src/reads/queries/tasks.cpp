#include "src/reads/queries/tasks.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <tuple>

#include "projections/task_graph.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/task_names.hpp"

namespace worklog {
namespace {

std::tuple<int, Priority, Millis> rank_of(const Task& task) {
  if (is_closed(task.status)) return {3, Priority::none, -task.last_sign_of_life};
  if (task.status == Status::todo) return {2, task.priority, -task.last_sign_of_life};
  return {task.status == Status::doing ? 0 : 1, task.priority, -task.last_sign_of_life};
}

bool has_label(const State& state, TaskRef task, std::string_view lower_label) {
  return std::ranges::any_of(
      state.events().references(state.tasks()[task].labels), [&](const Reference& reference) {
        return reference.role == Role::label &&
               ascii_lower(trim(state.events().labels()[reference.target])) == lower_label;
      });
}

bool has_status(const State& state, TaskRef task, std::string_view wanted) {
  const Status status = state.tasks()[task].status;
  if (wanted == "open") return !is_closed(status);
  if (wanted == "ready") return status == Status::todo && open_needs(state, task).empty();
  return wanted == "all" || wanted == name_of(status);
}

}  // namespace

void keep_foremost(const State& state, std::vector<TaskRef>& tasks, std::size_t count) {
  const auto in_order = [&](TaskRef a, TaskRef b) {
    const auto first = rank_of(state.tasks()[a]);
    const auto second = rank_of(state.tasks()[b]);
    return first != second ? first < second : state.task_id(a) < state.task_id(b);
  };
  count = std::min(count, tasks.size());
  // Later tasks mostly rank higher, and a partial sort is quickest when the winners come first.
  std::ranges::reverse(tasks);
  std::ranges::partial_sort(tasks, tasks.begin() + static_cast<std::ptrdiff_t>(count), in_order);
  tasks.resize(count);
}

TaskList list_tasks(const Viewer& viewer, const TaskFilter& filter) {
  const State& state = viewer.state();
  const std::string label = ascii_lower(trim(filter.label));
  std::vector<TaskRef> matches;
  for (TaskRef task{0}; task < state.tasks().size(); ++task) {
    if (!state.has_task(task) || !has_status(state, task, filter.status)) continue;
    if (label.empty() || has_label(state, task, label)) matches.push_back(task);
  }
  TaskList list{.status = std::string(filter.status),
                .offset = std::min(filter.offset, matches.size()),
                .total = matches.size()};
  keep_foremost(state, matches, list.offset + filter.limit);
  for (const TaskRef task : std::span(matches).subspan(list.offset)) list.tasks.push_back(viewer.task(task));
  return list;
}

TaskDetail task_detail(const Viewer& viewer, TaskRef task, std::size_t offset) {
  const State& state = viewer.state();
  std::vector<EventRef> entries;
  for (const EventRef ref : std::views::reverse(state.tasks()[task].events)) {
    if (state.events()[ref].is_entry() && !state.is_retracted(ref)) entries.push_back(ref);
  }
  return {.task = viewer.task(task),
          .body = viewer.task_body(task),
          .labels = viewer.task_labels(task),
          .needs = task_ids(state, edges_from(state, task, Role::need)),
          .parent = std::string(state.task_id(parent_of(state, task))),
          .children = task_ids(state, children_of(state, task)),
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
