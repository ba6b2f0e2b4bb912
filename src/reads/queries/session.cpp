#include "src/reads/queries/session.hpp"

#include <algorithm>
#include <tuple>

#include "src/reads/queries/obligations.hpp"

namespace worklog {
namespace {

constexpr Millis kStaleAfter = 7 * kDay;

}  // namespace

SessionStatus session_status(const Viewer& viewer, std::string_view session, Millis now) {
  const State& state = viewer.state();
  const Symbol symbol = state.events().sessions().find(session);
  SessionStatus status{.session = std::string(session),
                       .has_written = !state.sessions().writes(symbol).empty()};

  std::vector<TaskRef> in_hand = tasks_in_hand(state, symbol);
  std::ranges::sort(in_hand);
  for (const TaskRef task : touched_tasks(state, symbol)) {
    TouchedTask touched{.task = viewer.task(task),
                        .handoff_missing = owes_handoff(state, symbol, task),
                        .is_left_doing = std::ranges::binary_search(in_hand, task)};
    if (touched.is_left_doing) touched.moved_files = viewer.files(task_links(state, task));
    std::erase_if(touched.moved_files, [](const FileView& file) { return !file.has_moved_on(); });
    status.touched.push_back(std::move(touched));
  }

  for (TaskRef task{0}; task < state.tasks().size(); ++task) {
    const Task& found = state.tasks()[task];
    if (found.status == Status::doing && now - found.last_sign_of_life >= kStaleAfter)
      status.stale.push_back(viewer.task(task));
  }
  std::ranges::sort(status.stale, {},
                    [](const TaskView& task) { return std::tie(task.last_sign_of_life, task.id); });
  return status;
}

std::string latest_session(const State& state) {
  const EventRef write = state.sessions().latest_write();
  return std::string(write == kNone ? "" : state.events().sessions()[state.events().context(write).session]);
}

}  // namespace worklog
