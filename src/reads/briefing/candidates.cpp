#include "src/reads/briefing/candidates.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <unordered_map>

#include "projections/task_graph.hpp"
#include "schema/limits.hpp"
#include "src/reads/queries/obligations.hpp"
#include "src/reads/queries/task_order.hpp"
#include "src/reads/queries/warnings.hpp"

namespace worklog {
namespace {

using std::views::reverse;

// Rows at the default budget. A larger budget allows more in proportion.
constexpr std::size_t kTaskRows = 30;
constexpr std::size_t kStepRows = 12;  // Of one plan, while other tasks wait for a row.
constexpr std::size_t kTaskExchanges = 3;
constexpr std::size_t kIdleRows = 40;
constexpr std::size_t kTaskDeadEnds = 6;
constexpr std::size_t kTaskDecisions = 4;
constexpr std::size_t kLatestDeadEnds = 12;
constexpr std::size_t kLatestDecisions = 8;
constexpr std::size_t kLatestOthers = 6;
constexpr std::size_t kRulesOrQuestions = 150;  // More than the bytes could hold.

bool can_be_last_stop(const State& state, EventRef ref, Millis now) {
  const EventHeader& event = state.events()[ref];
  return event.is_own() && !event.carries.source && event.at <= now + kMostAhead && state.is_current(ref);
}

// What follows a wrongly dated event on its task has a `clock` as far ahead, so there the date decides.
EventRef last_entry(const State& state, Millis now) {
  const EventIndex& events = state.events();
  EventRef last = kNone;
  for (const EventRef ref : reverse(state.entries().all())) {
    if (!can_be_last_stop(state, ref, now)) continue;
    if (last == kNone || events[ref].at > events[last].at) last = ref;
    if (events[ref].order <= now + kMostAhead) break;
  }
  return last;
}

// The last handoff of the session that wrote the last entry; else that entry.
EventRef last_stop(const State& state, Millis now) {
  const EventIndex& events = state.events();
  EventRef stop = last_entry(state, now);
  if (stop == kNone) return kNone;
  for (const EventRef ref : reverse(state.sessions().writes(events.context(stop).session))) {
    if (events[ref].kind != Kind::handoff || !can_be_last_stop(state, ref, now)) continue;
    stop = ref;
    break;
  }
  if (events[stop].kind != Kind::handoff || events[stop].task == kNone) return stop;
  // "Next, do this" would mislead once the task is finished, by whomever.
  const Task& task = state.tasks()[events[stop].task];
  for (const EventRef ref : reverse(task.events)) {
    if (is_closed(task.status) && events[ref].closes_with_summary() && can_be_last_stop(state, ref, now))
      return ref;
  }
  return stop;
}

class Gatherer {
 public:
  explicit Gatherer(const BriefingSources& sources) : sources_(sources), state_(sources.checkout.state()) {}

  Candidates gather() {
    choose_tasks();
    found_.rule_total = add_all(sources_.user.state(), Origin::user, Kind::rule, Section::rules);
    found_.entry_total = found_.rule_total + count_current_entries();
    found_.rule_total += add_all(state_, Origin::checkout, Kind::rule, Section::rules);
    if (const EventRef stop = last_stop(state_, sources_.now); stop != kNone)
      add(Section::last_stop, stop, 0);
    for (std::size_t rank = 0; const EventRef entry : sources_.focused_entries)
      add(Section::focus, entry, rank++);
    for (std::size_t index = 0; index < found_.tasks.size(); ++index) add_task_entries(index);
    found_.question_total = add_all(state_, Origin::checkout, Kind::question, Section::questions);
    add_latest(state_.entries().of_kind(Kind::dead_end), kLatestDeadEnds, [](EventRef) { return true; });
    add_latest(state_.entries().of_kind(Kind::decision), kLatestDecisions, [](EventRef) { return true; });
    add_latest(state_.entries().all(), kLatestOthers, [&](EventRef ref) { return is_other_entry(ref); });
    return std::move(found_);
  }

 private:
  std::size_t rows(std::size_t at_default) const {
    return std::max(at_default, at_default * sources_.max_bytes / limits::kBriefingBytes);
  }

  bool is_focused(TaskRef task) const { return std::ranges::count(sources_.focused_tasks, task) > 0; }

  void add(Section section, EventRef entry, std::size_t rank, std::size_t task = 0) {
    found_.entries.push_back({section, Origin::checkout, entry, state_.events()[entry].kind, rank, task});
  }

  void choose_tasks() {
    std::vector<TaskRef> live;
    for (TaskRef task{0}; task < state_.tasks().size(); ++task) {
      if (!state_.tasks()[task].is_open()) continue;
      const bool lives = is_live(state_.tasks()[task], sources_.now);
      ++(lives ? found_.live_total : found_.idle_total);
      if (!is_focused(task)) (lives ? live : found_.idle).push_back(task);
    }
    keep_foremost(state_, found_.idle, rows(kIdleRows));
    found_.tasks = sources_.focused_tasks;
    choose_live_tasks(std::move(live));
  }

  // Work under way first, and a long plan must not crowd out the other tasks.
  void choose_live_tasks(std::vector<TaskRef> live) {
    const std::size_t most = found_.tasks.size() + rows(kTaskRows);
    const auto choose = [&](TaskRef task) {
      if (found_.tasks.size() < most && std::ranges::count(found_.tasks, task) == 0)
        found_.tasks.push_back(task);
    };
    const auto choose_with_parent = [&](TaskRef task) {
      choose(task);
      if (const TaskRef parent = parent_of(state_, task);
          state_.has_task(parent) && state_.tasks()[parent].is_open())
        choose(parent);
    };
    std::vector<TaskRef> started = live;
    std::erase_if(started, [&](TaskRef task) { return state_.tasks()[task].status == Status::todo; });
    keep_highest_ranked(state_, started, most);
    for (const TaskRef task : started) choose_with_parent(task);

    keep_foremost(state_, live, most + 2 * limits::kListItems);
    std::unordered_map<TaskRef, std::size_t> steps_seen;
    for (const TaskRef task : live) {
      const TaskRef parent = parent_of(state_, task);
      if (parent == kNone || ++steps_seen[parent] <= rows(kStepRows)) choose_with_parent(task);
    }
    for (const TaskRef task : live) choose(task);
    // An idle parent that stands above its live steps is not listed again.
    std::erase_if(found_.idle, [&](TaskRef task) { return std::ranges::count(found_.tasks, task) > 0; });
  }

  std::size_t count_current_entries() const {
    const auto outdated = std::ranges::count_if(state_.entries().amended(),
                                                [&](EventRef ref) { return !state_.is_current(ref); });
    return state_.entries().all().size() - static_cast<std::size_t>(outdated);
  }

  // Returns how many are current, whether or not the rows allow them.
  std::size_t add_all(const State& state, Origin origin, Kind kind, Section section) {
    std::size_t count = 0;
    for (const EventRef ref : reverse(state.entries().of_kind(kind))) {
      if (!state.is_current(ref)) continue;
      if (count < rows(kRulesOrQuestions)) found_.entries.push_back({section, origin, ref, kind, count});
      ++count;
    }
    return count;
  }

  void add_task_entries(std::size_t index) {
    const Task& task = state_.tasks()[found_.tasks[index]];
    if (const EventRef handoff = last_handoff(state_, found_.tasks[index]); handoff != kNone) {
      add(Section::tasks, handoff, 0, index);
    }
    // Why it is blocked, or how it ended.
    if (task.status_set != kNone && state_.events()[task.status_set].is_entry() &&
        state_.is_current(task.status_set)) {
      if (task.status == Status::blocked || is_closed(task.status))
        add(Section::tasks, task.status_set, 0, index);
    }
    const std::vector<Exchange> exchanges = fresh_answers(state_, found_.tasks[index]);
    const std::size_t first_exchange = found_.entries.size();
    for (const auto [question, answer] :
         std::span(exchanges).last(std::min(exchanges.size(), rows(kTaskExchanges)))) {
      for (const EventRef ref : {question, answer}) {
        if (ref == last_handoff(state_, found_.tasks[index])) continue;
        add(Section::tasks, ref, 0, index);
        found_.entries.back().is_exchange = true;
      }
    }
    for (const auto& [kind, most] :
         {std::pair{Kind::dead_end, kTaskDeadEnds}, {Kind::decision, kTaskDecisions}}) {
      std::size_t rank = 0;
      for (const EventRef ref : reverse(task.events)) {
        if (state_.events()[ref].kind != kind || !state_.is_current(ref)) continue;
        if (std::ranges::count(std::span(found_.entries).subspan(first_exchange), ref, &Candidate::entry) > 0)
          continue;
        add(Section::tasks, ref, rank, index);
        if (++rank == rows(most)) break;
      }
    }
  }

  bool is_other_entry(EventRef ref) const {
    const EventHeader& event = state_.events()[ref];
    // An idle task's line has its handoff.
    if (event.kind == Kind::handoff) return event.task == kNone || !state_.tasks()[event.task].is_open();
    return event.kind != Kind::dead_end && event.kind != Kind::decision && event.kind != Kind::rule &&
           event.kind != Kind::question;
  }

  // Of the repository, and of closed and idle tasks.
  template <class IsWanted>
  void add_latest(const Timeline& entries, std::size_t most, IsWanted is_wanted) {
    std::size_t rank = 0;
    for (const EventRef ref : reverse(entries)) {
      const TaskRef task = state_.events()[ref].task;
      if (task != kNone && (is_live(state_.tasks()[task], sources_.now) || is_focused(task))) continue;
      if (!is_wanted(ref) || !state_.is_current(ref) || std::ranges::count(sources_.focused_entries, ref) > 0)
        continue;
      add(Section::entries, ref, rank);
      if (++rank == rows(most)) break;
    }
  }

  const BriefingSources& sources_;
  const State& state_;
  Candidates found_;
};

}  // namespace

bool is_live(const Task& task, Millis now) {
  return task.is_open() && now - task.last_sign_of_life < kIdleAfter;
}

Candidates gather_candidates(const BriefingSources& sources) { return Gatherer(sources).gather(); }

}  // namespace worklog
