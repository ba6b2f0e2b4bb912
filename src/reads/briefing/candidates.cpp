#include "src/reads/briefing/candidates.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "projections/task_graph.hpp"
#include "schema/limits.hpp"
#include "src/reads/briefing/last_stop.hpp"
#include "src/reads/queries/file_context.hpp"
#include "src/reads/queries/linkers.hpp"
#include "src/reads/queries/obligations.hpp"
#include "src/reads/queries/task_order.hpp"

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
// An import may bring thousands. A few of each sort show that they are there, and search finds the rest.
constexpr std::size_t kImportedRows = 5;
constexpr std::size_t kImportedIdleRows = 10;
constexpr std::size_t kNearbyNotes = 12;
constexpr std::size_t kLatestDeadEnds = 12;
constexpr std::size_t kLatestDecisions = 8;
constexpr std::size_t kLatestOthers = 6;
constexpr std::size_t kRulesOrQuestions = 150;  // More than the bytes could hold.

// How many entries a list may read for each of its rows, passing over repeats and notes whose code is gone.
constexpr std::size_t kReadsPerRow = 12;
constexpr std::size_t kFilesOfOneTask = 20;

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
    add_nearby_notes();
    for (const bool imported : {false, true}) {
      const auto is_in_round = [&](EventRef ref) { return state_.events()[ref].carries.source == imported; };
      add_latest(state_.entries().of_kind(Kind::dead_end), imported ? kImportedRows : kLatestDeadEnds,
                 is_in_round);
      add_latest(state_.entries().of_kind(Kind::decision), imported ? kImportedRows : kLatestDecisions,
                 is_in_round);
      add_latest(state_.entries().all(), imported ? kImportedRows : kLatestOthers,
                 [&](EventRef ref) { return is_in_round(ref) && is_other_entry(ref); });
      if (!state_.has_imports()) break;
    }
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
    choose_idle_tasks();
    found_.tasks = sources_.focused_tasks;
    choose_live_tasks(std::move(live));
  }

  void choose_idle_tasks() {
    const auto untouched = std::ranges::partition(found_.idle, [&](TaskRef task) {
      return !state_.events()[state_.tasks()[task].events.back()].carries.source;
    });
    std::vector<TaskRef> imported(untouched.begin(), untouched.end());
    found_.idle.erase(untouched.begin(), untouched.end());
    keep_foremost(state_, imported, rows(kImportedIdleRows));
    found_.idle.insert(found_.idle.end(), imported.begin(), imported.end());
    keep_foremost(state_, found_.idle, rows(kIdleRows));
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

  // False if the same list has an identical entry, which then stands for this one too.
  bool add_unless_repeat(Candidate candidate) {
    const Viewer& viewer = candidate.origin == Origin::user ? sources_.user : sources_.checkout;
    const auto [first, is_new] = by_likeness_.try_emplace(
        {candidate.section, candidate.task, likeness_of(viewer, candidate.entry)}, found_.entries.size());
    if (is_new) {
      found_.entries.push_back(candidate);
    } else {
      ++found_.entries[first->second].count;
    }
    return is_new;
  }

  // Returns how many are current, whether or not the rows allow them.
  std::size_t add_all(const State& state, Origin origin, Kind kind, Section section) {
    std::size_t count = 0;
    std::size_t rank = 0;
    for (const EventRef ref : reverse(state.entries().of_kind(kind))) {
      if (!state.is_current(ref)) continue;
      const bool has_room = rank < rows(kRulesOrQuestions) && count < 4 * rows(kRulesOrQuestions);
      if (has_room && add_unless_repeat({section, origin, ref, kind, rank})) ++rank;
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
      std::size_t reads = 0;
      for (const EventRef ref : reverse(task.events)) {
        if (state_.events()[ref].kind != kind || !state_.is_current(ref)) continue;
        if (std::ranges::count(std::span(found_.entries).subspan(first_exchange), ref, &Candidate::entry) > 0)
          continue;
        if (add_unless_repeat({Section::tasks, Origin::checkout, ref, kind, rank, index})) ++rank;
        if (rank == rows(most) || ++reads == kReadsPerRow * rows(most)) break;
      }
    }
  }

  bool add_to_last_section(EventRef ref, std::size_t rank, bool is_nearby) {
    if (!in_last_section_.insert(ref).second) return false;
    const EventHeader& event = state_.events()[ref];
    // The code of a guest's note was never here.
    if (is_lasting(event.kind) && event.is_own() &&
        are_all_gone(sources_.checkout.each_file(entry_links(state_, ref)))) {
      ++found_.gone_total;
      return false;
    }
    return add_unless_repeat({.section = Section::entries,
                              .entry = ref,
                              .kind = event.kind,
                              .rank = rank,
                              .is_nearby = is_nearby,
                              .is_background = event.carries.source && !is_nearby});
  }

  // Where they are now: those of the tasks under way, then this branch's changes, then the other live tasks'.
  std::vector<std::string> files_in_hand() const {
    std::vector<std::string> files;
    std::unordered_set<std::string> seen;
    const auto add_file = [&](const std::string& path) {
      if (seen.insert(path).second) files.push_back(path);
    };
    const auto add_files_of_tasks = [&](bool are_waiting) {
      for (const TaskRef task : found_.tasks) {
        if ((state_.tasks()[task].status == Status::todo) != are_waiting) continue;
        std::vector<HeldLink> links = task_links(state_, task);
        std::erase_if(links, [&](const HeldLink& link) { return !speaks_for_task(state_, link); });
        for (const FileView& file :
             sources_.checkout.each_file(std::span(links).first(std::min(links.size(), kFilesOfOneTask))))
          add_file(file.path);
      }
    };
    add_files_of_tasks(false);
    std::ranges::for_each(sources_.nearby->changed_on_branch(), add_file);
    add_files_of_tasks(true);
    return files;
  }

  void add_nearby_notes() {
    sources_.nearby->look(sources_.checkout);
    std::unordered_set<EventRef> taken;
    for (const Candidate& candidate : found_.entries) {
      if (candidate.origin == Origin::checkout) taken.insert(candidate.entry);
    }
    std::size_t rank = 0;
    for (const EventRef ref : sources_.nearby->on(state_, files_in_hand(), 4 * rows(kNearbyNotes))) {
      if (!taken.contains(ref) && add_to_last_section(ref, rank, true)) ++rank;
      if (rank == rows(kNearbyNotes)) break;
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
    std::size_t reads = 0;
    for (const EventRef ref : reverse(entries)) {
      if (!is_wanted(ref)) continue;
      const TaskRef task = state_.events()[ref].task;
      if (task != kNone && (is_live(state_.tasks()[task], sources_.now) || is_focused(task))) continue;
      if (!state_.is_current(ref) || std::ranges::count(sources_.focused_entries, ref) > 0) continue;
      if (add_to_last_section(ref, rank, false)) ++rank;
      if (rank == rows(most) || ++reads == kReadsPerRow * rows(most)) break;
    }
  }

  const BriefingSources& sources_;
  const State& state_;
  Candidates found_;
  std::map<std::tuple<Section, std::size_t, std::uint64_t>, std::size_t> by_likeness_;
  std::unordered_set<EventRef> in_last_section_;
};

}  // namespace

bool is_live(const Task& task, Millis now) {
  return task.is_open() && now - task.last_sign_of_life < kIdleAfter;
}

Candidates gather_candidates(const BriefingSources& sources) { return Gatherer(sources).gather(); }

}  // namespace worklog
