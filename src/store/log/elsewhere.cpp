#include "src/store/log/elsewhere.hpp"

#include <algorithm>

#include "src/base/support/hash.hpp"

namespace worklog {
namespace {

// A dead end of a branch that was given up is worth telling for about as long as its work might be retried.
constexpr Millis kJournalMemory = 30 * kDay;

bool is_own(const State& state, EventRef ref) { return ref != kNone && state.events()[ref].is_own(); }

// A guest may add to what this checkout has, and may change only other guests. Its rules do not count here.
bool may_visit(const State& state, const EventIndex& journal, EventRef ref) {
  const EventHeader& event = journal[ref];
  if (event.kind == Kind::rule || !is_record(event.tool)) return false;
  if (event.is_sign_of_life()) return true;
  const TaskRef task = state.events().find_task(journal.task_id(event.task));
  return !(state.knows_task(task) && is_own(state, state.tasks()[task].created)) &&
         !is_own(state, state.events().find(journal.entry_ids()[journal.target(ref, Role::entry)]));
}

}  // namespace

bool Elsewhere::find_lacking(const EventLog& journal) {
  const State& state = ledger_.log.state();
  const EventIndex& copies = journal.state().events();
  const bool is_replayed = log_generation_ != ledger_.log.generation();
  if (is_replayed) {
    guests_.clear();
    neighbours_.clear();
  }
  if (is_replayed || journal_generation_ != journal.generation()) {
    lacking_.clear();
    compared_ = EventRef(0);
  } else if (compared_ == copies.size() && log_size_ == state.events().size()) {
    return false;
  }
  journal_generation_ = journal.generation();
  const auto is_here = [&](EventRef copy) { return is_own(state, state.events().find(copies, copy)); };
  std::erase_if(lacking_, [&](const Lacking& event) { return is_here(event.in_journal); });
  for (; compared_ < copies.size(); ++compared_) {
    if (is_here(compared_)) continue;
    std::string id = copies.id_of(compared_);
    lacking_.push_back({compared_, hash_bytes(id), std::move(id)});
  }
  return true;
}

bool Elsewhere::look_at_neighbours() {
  const auto& layout = git_.layout();
  std::map<std::string, Neighbour> earlier = std::exchange(neighbours_, {});
  if (!layout || lacking_.empty()) return !earlier.empty();
  const bool anything_waits = !waiting_.files().empty();
  bool has_changed = false;
  for (const Worktree& worktree : other_worktrees(*layout)) {
    auto known = earlier.extract(worktree.folder);
    Neighbour& neighbour = neighbours_[worktree.folder] = known ? std::move(known.mapped()) : Neighbour{};
    const bool is_rebasing = operation_under_way(worktree.git_folder) == "rebase";
    const std::string branch =
        is_rebasing || anything_waits ? read_branch(worktree.git_folder).value_or("") : "";
    const std::string rebasing = is_rebasing ? branch : "";
    has_changed |= std::exchange(neighbour.rebasing, rebasing) != rebasing;
    has_changed |= neighbour.log.refresh(
        ledger_.folder, {fmt::format("{}/{}", worktree.folder, kFolderName), worktree.folder},
        anything_waits ? waiting_.file_for(place_name(worktree.git_folder, branch)) : "");
  }
  return has_changed || !earlier.empty();
}

bool Elsewhere::has(const Neighbour& neighbour, const EventIndex& journal, const Lacking& event) {
  return neighbour.log.has(event.id_hash) ||
         (!neighbour.rebasing.empty() &&
          journal.branches()[journal.context(event.in_journal).branch] == neighbour.rebasing);
}

void Elsewhere::invite_guests(EventLog& journal, Millis now) {
  EventLog& log = ledger_.log;
  const EventIndex& copies = journal.state().events();
  std::unordered_map<std::uint64_t, Origin> wanted;
  homeless_.clear();
  for (const Lacking& event : lacking_) {
    const EventHeader& header = copies[event.in_journal];
    if (std::ranges::any_of(neighbours_,
                            [&](const auto& named) { return has(named.second, copies, event); })) {
      if (may_visit(log.state(), copies, event.in_journal)) wanted[event.id_hash] = Origin::elsewhere;
      continue;
    }
    homeless_.push_back(event.in_journal);
    if (header.kind == Kind::dead_end && now - header.at <= kJournalMemory &&
        journal.state().is_current(event.in_journal))
      wanted[event.id_hash] = Origin::journal;
  }
  // Projectors cannot take an event back. A guest leaves seldom: when its worktree goes, or switches branch.
  if (std::ranges::any_of(guests_, [&](const auto& guest) {
        const auto now_as = wanted.find(guest.first);
        return now_as == wanted.end() || now_as->second != guest.second;
      })) {
    log.replay();
    guests_.clear();
  }
  for (const Lacking& event : lacking_) {
    const auto guest = wanted.find(event.id_hash);
    if (guest == wanted.end() || guests_.contains(event.id_hash)) continue;
    log.host(journal.line(event.in_journal), guest->second, [&](const Mention& mention) {
      return mention.role != Role::supersedes ||
             !is_own(log.state(), log.state().events().find(mention.target));
    });
    guests_.insert(*guest);
  }
  log.fold();
}

void Elsewhere::note_statuses(const EventIndex& journal) {
  const State& state = ledger_.log.state();
  const EventIndex& events = state.events();
  State::StatusesElsewhere statuses;
  for (const auto& [folder, neighbour] : neighbours_) {
    std::unordered_map<TaskRef, StatusHistory> histories;
    for (const Lacking& event : lacking_) {
      if (journal[event.in_journal].status == Status::none || !has(neighbour, journal, event)) continue;
      const EventRef guest = events.find(event.id);
      if (guest != kNone && events[guest].task != kNone) histories[events[guest].task].apply(events, guest);
    }
    for (auto& [task, history] : histories) {
      // That worktree may have merged ours since.
      const EventRef ours = state.tasks()[task].status_set;
      if (ours != kNone && neighbour.log.has(hash_bytes(events.id_of(ours)))) history.apply(events, ours);
      if (const EventRef theirs = history.in_force(events); theirs != ours) statuses[task].push_back(theirs);
    }
  }
  ledger_.log.set_statuses_elsewhere(std::move(statuses));
}

void Elsewhere::update(Millis now) {
  // The journal's files may be rotated under us, once.
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      EventLog& journal = journal_.log();
      const bool logs_have_changed = find_lacking(journal);
      if (!look_at_neighbours() && !logs_have_changed) return;
      invite_guests(journal, now);
      note_statuses(journal.state().events());
      log_generation_ = ledger_.log.generation();
      log_size_ = ledger_.log.state().events().size();
      return;
    } catch (const Error&) {
      log_generation_.reset();
      homeless_.clear();
      ledger_.log.replay();
    }
  }
}

}  // namespace worklog
