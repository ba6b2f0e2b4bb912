#include "src/reads/queries/noted.hpp"

#include <ranges>

namespace worklog {
namespace {

std::vector<ViewedEvent> events_on(const Viewer& viewer, TaskRef task, bool are_own) {
  std::vector<ViewedEvent> history;
  for (const EventRef ref : viewer.state().tasks()[task].events) {
    if (viewer.state().events()[ref].is_own() == are_own) history.push_back({&viewer, ref});
  }
  return history;
}

}  // namespace

TitledEntry titled_entry(const Viewer& viewer, EventRef entry) {
  const TaskRef task = viewer.state().events()[entry].task;
  return {viewer.entry(entry), viewer.state().knows_task(task) ? viewer.task(task).title : ""};
}

std::optional<EntryView> telling_entry(std::span<const ViewedEvent> history, Status status) {
  const auto stands = [](const ViewedEvent& event) { return !event.viewer->state().is_retracted(event.ref); };
  // A summary from before the task last had another status is about something else.
  bool has_met_status = false;
  for (const ViewedEvent& event : std::views::reverse(history)) {
    const EventHeader& header = event.header();
    if (status == Status::doing ||
        (has_met_status && header.status != Status::none && header.status != status))
      break;
    has_met_status |= header.status == status;
    if (header.status == status && header.is_entry() && header.carries.summary && stands(event))
      return event.viewer->entry(event.ref);
  }
  if (status == Status::blocked) return std::nullopt;
  for (const ViewedEvent& event : std::views::reverse(history)) {
    if (event.header().kind == Kind::handoff && stands(event)) return event.viewer->entry(event.ref);
  }
  return std::nullopt;
}

NotedTask noted_task(const Viewer& viewer, TaskRef task) {
  TaskView view = viewer.task(task);
  const auto note = telling_entry(events_on(viewer, task, true), view.status);
  return {std::move(view), note};
}

NotedTask noted_elsewhere(const Viewer& viewer, TaskRef task) {
  TaskView view = viewer.task(task);
  const auto note =
      telling_entry(events_on(viewer, task, false), view.elsewhere.value_or(StatusElsewhere{}).status);
  return {std::move(view), note};
}

}  // namespace worklog
