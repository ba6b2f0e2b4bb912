#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "src/store/log/ledger.hpp"
#include "src/store/log/other_log.hpp"
#include "src/store/log/waiting_room.hpp"

namespace worklog {

// Brings what other worktrees know into a checkout's State, as guests: they are in memory only, and carry
// their Origin. So every query sees them with no code of its own, and what they may not do is decided here.
//
// The candidates are the journal's events that the checkout lacks, so a stranger's branch says nothing. Those
// that another worktree's log has now are `elsewhere`. Of the rest, recent dead ends come as `journal`.
class Elsewhere {
 public:
  Elsewhere(Ledger& ledger, Journal& journal, const WaitingRoom& waiting, Git& git)
      : ledger_(ledger), journal_(journal), waiting_(waiting), git_(git) {}

  // The checkout's log is caught up. It asks git nothing, and no other worktree can make it fail.
  void update(Millis now);

  // As of the last update: the journal's events that no worktree has.
  const std::vector<EventRef>& homeless() const { return homeless_; }

 private:
  struct Lacking {
    EventRef in_journal;
    std::uint64_t id_hash = 0;
    std::string id;
  };
  struct Neighbour {
    OtherLog log;
    std::string rebasing;  // A branch whose events are out of its log only for the moment.
  };

  bool find_lacking(const EventLog& journal);
  bool look_at_neighbours();
  static bool has(const Neighbour& neighbour, const EventIndex& journal, const Lacking& event);
  void invite_guests(EventLog& journal, Millis now);
  void note_statuses(const EventIndex& journal);

  Ledger& ledger_;
  Journal& journal_;
  const WaitingRoom& waiting_;
  Git& git_;

  // What the two logs were when they were last compared.
  std::optional<std::uint64_t> log_generation_;
  std::uint64_t journal_generation_ = 0;
  EventRef log_size_{0};
  EventRef compared_{0};

  std::vector<Lacking> lacking_;
  std::vector<EventRef> homeless_;
  std::map<std::string, Neighbour> neighbours_;
  std::unordered_map<std::uint64_t, Origin> guests_;
};

}  // namespace worklog
