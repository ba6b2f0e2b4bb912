#include "src/writes/import/plan.hpp"

#include <algorithm>
#include <set>

#include "schema/limits.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/writes/commands/stamp.hpp"
#include "src/writes/import/record_plan.hpp"

namespace worklog::imports {
namespace {

// Of records with one id, the most recently updated counts.
void gather(std::vector<Record> records, Batch& batch, Account& account) {
  for (Record& record : records) {
    const auto [kept, is_new] = batch.records.try_emplace(record.id);
    if (is_new || record.updated > kept->second.updated) std::swap(record, kept->second);
    if (is_new) continue;
    account.faults.push_back(
        {.place = record.place,
         .cause = fmt::format("a repeated id, {}, which {} has in a version at least as new",
                              in_quotes(record.id, 60), kept->second.place)});
  }
  for (const auto& [id, record] : batch.records) {
    if (!record.successor.empty()) batch.predecessors.emplace(record.successor, id);
  }
}

// An entry is retracted, and a task is dropped.
void withdraw(const Withdrawal& withdrawal, const Batch& batch, Plan& plan) {
  const State& state = batch.log.state();
  const EventIndex& events = state.events();
  const std::string source = batch.source_of(withdrawal.id);
  EventRef last = find_here(state, event_id(source, ""));
  if (last == kNone || batch.records.contains(withdrawal.id)) return;
  Draft draft{.tool = Tool::retract};
  if (events[last].is_entry()) {
    if (!state.is_current(last)) return;
    draft.arguments.set("entry", events.id_of(last)).set("reason", withdrawal.reason);
  } else {
    if (events[last].task == kNone) return;
    const Task& task = state.tasks()[events[last].task];
    if (task.status_set != kNone) last = task.status_set;
    if (!task.is_open() || !events[last].carries.source) return;
    draft.tool = Tool::update_progress;
    draft.arguments.set("task", task_id_of(source))
        .set("status", "dropped")
        .set("summary", withdrawal.reason);
  }
  const Millis at = std::max(withdrawal.at, events[last].at);
  plan.events.push_back(stamped(std::move(draft), source,
                                fmt::format("withdrawn:{}\nafter {}", at, events.id_of(last)), at,
                                std::max(at, events[last].order + 1)));
  ++plan.account
        .remarks["records that came in before are now gone from the source, and are dropped or retracted"];
}

}  // namespace

PlannedEvent stamped(Draft draft, const std::string& source, std::string_view name, Millis at, Millis order,
                     const std::string& author) {
  if (order >= limits::kClock) throw Error("its last event has the highest `clock` there is");
  draft.id = event_id(source, name);
  Envelope envelope{.author = author, .source = source};
  if (order != at && order > 0) envelope.clock = order;
  std::string line = event_line(draft, at, envelope);
  return {.draft = std::move(draft), .at = at, .order = order, .source = source, .line = std::move(line)};
}

Plan plan_import(std::string_view source_name, Store store, EventLog& log, const std::string& own_key) {
  Plan plan{.account = {.left = std::move(store.left), .faults = std::move(store.faults)}};
  Batch batch{.name = source_name, .log = log, .own_key = own_key};
  gather(std::move(store.records), batch, plan.account);
  for (const auto& [id, record] : batch.records) {
    try {
      plan_record(batch, record, plan);
    } catch (const Error& error) {
      plan.account.faults.push_back({.place = record.place, .cause = error.what()});
    }
  }
  for (std::set<std::string_view> seen; const Withdrawal& withdrawal : store.withdrawals) {
    if (seen.insert(withdrawal.id).second) withdraw(withdrawal, batch, plan);
  }
  return plan;
}

std::string lines_of(const Plan& plan, const State& state) {
  std::vector<const PlannedEvent*> lacking;
  for (const PlannedEvent& event : plan.events) {
    if (find_here(state, event.draft.id) == kNone) lacking.push_back(&event);
  }
  std::ranges::stable_sort(lacking, {}, &PlannedEvent::order);
  std::string lines;
  for (const PlannedEvent* event : lacking) lines += event->line;
  return lines;
}

}  // namespace worklog::imports
