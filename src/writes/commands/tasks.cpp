#include <algorithm>

#include "projections/task_graph.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/obligations.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/queries/task_names.hpp"
#include "src/writes/commands/commands.hpp"

namespace worklog::commands {
namespace {

void refuse_cycle(const State& state, TaskRef task, const Draft& draft, std::string_view field, Role role) {
  std::vector<TaskRef> edges;
  for (const std::string& id : draft.fields[field].texts()) edges.push_back(resolve_task(state, id));
  const std::vector<TaskRef> cycle = cycle_through(state, task, edges, role);
  if (!cycle.empty()) throw Error("`{}` would form a cycle: {}", field, task_path(state, cycle));
}

std::string rival_warning(const Situation& situation, TaskRef task) {
  const EventIndex& events = situation.state.events();
  const EventRef rival =
      rival_at_work(situation.state, events.sessions().find(situation.session), task, situation.now);
  if (rival == kNone) return {};
  const std::string_view author = events.authors()[events.context(rival).author];
  return fmt::format(
      "\nWarning: another session{} has this task doing, wrote on it {} min ago and has not handed off.",
      author.empty() ? "" : " (" + in_quotes(author, 40) + ")",
      std::max<Millis>(situation.now - events[rival].at, 0) / kMinute);
}

}  // namespace

std::string create_task(const Situation& situation, Draft& draft) {
  std::string id = draft.id;  // Its random bits serve for the task as well.
  do {
    id = format_task_id(hash_bytes(id));
  } while (situation.state.events().find_task(id) != kNone);
  draft.fields.set("task", id);
  return fmt::format("{} created ({}).", id,
                     draft.fields.has("status") ? draft.fields["status"].text() : "todo");
}

std::string edit_task(const Situation& situation, Draft& draft) {
  std::vector<std::string_view> changed;
  for (const auto& [name, value] : draft.fields.members()) {
    if (name != "task") changed.emplace_back(name);
  }
  if (changed.empty()) {
    throw Error(
        "edit_task needs a change: `title` (not empty), `body`, `priority`, `labels`, `needs`, `parent` or "
        "`files`");
  }
  const TaskRef task = resolve_task(situation.state, draft.fields["task"].text());
  refuse_cycle(situation.state, task, draft, "needs", Role::need);
  refuse_cycle(situation.state, task, draft, "parent", Role::parent);
  return fmt::format("{} edited: {}.", situation.state.task_id(task), join(changed, ", "));
}

std::string update_progress(const Situation& situation, Draft& draft) {
  if (!draft.fields.has("task")) return entry_recorded(situation, draft, "progress");
  const State& state = situation.state;
  const TaskRef task = resolve_task(state, draft.fields["task"].text());
  const Status status = status_named(draft.fields["status"].text());
  std::string reply = fmt::format("{} is {} {}.", state.task_id(task),
                                  state.tasks()[task].status == status ? "still" : "now", name_of(status));
  if (draft.fields.has("summary")) {
    reply += fmt::format(" The summary is entry {}.", short_id(draft.id));
  } else if (is_closed(status)) {
    reply += " It has no summary: add one, or a handoff, to say how it ended.";
  }
  if (const auto needs = open_needs(state, task); status == Status::doing && !needs.empty()) {
    reply += fmt::format(" It needs {}, still open.", task_list(state, needs));
  }
  return reply + rival_warning(situation, task);
}

}  // namespace worklog::commands
