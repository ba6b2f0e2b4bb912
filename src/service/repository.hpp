#pragma once

#include <string>

#include "src/reads/queries/viewer.hpp"
#include "src/reads/recall/note_index.hpp"
#include "src/reads/search/search_index.hpp"
#include "src/store/code/tracker.hpp"
#include "src/store/log/journal.hpp"
#include "src/store/log/ledger.hpp"
#include "src/store/log/receipts.hpp"

namespace worklog {

// One checkout, and all that a process keeps about it between calls. Nothing is read until it is needed.
struct Repository {
  Repository(std::string root_folder, const std::string& home, Disk& shared_disk)
      : root(std::move(root_folder)),
        disk(shared_disk),
        git(root),
        ledger(root + "/" + std::string(kFolderName), root),
        segments(ledger.folder, git),
        receipts(ledger, segments, git, disk),
        journal(git, disk),
        paths(git, home),
        tracker(paths, git, ledger.folder) {}
  Repository(const Repository&) = delete;
  Repository& operator=(const Repository&) = delete;

  // Catches up first.
  Viewer view() {
    ledger.log.catch_up();
    return {ledger.log, tracker};
  }

  // Appends durably, behind any receipts that wait. The caller holds the lock.
  void append(std::string_view lines, Millis now);

  std::string root;
  Disk& disk;
  Git git;
  Ledger ledger;
  Segments segments;
  Receipts receipts;
  Journal journal;
  Paths paths;
  Tracker tracker;
  SearchIndex search;
  NoteIndex dead_ends;
};

}  // namespace worklog
