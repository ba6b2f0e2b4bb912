#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/store/git/git.hpp"
#include "src/store/log/disk.hpp"
#include "src/store/log/event_log.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// A copy of the latest writes in git's common folder, where a reset cannot reach and every worktree can.
class Journal {
 public:
  Journal(Git& git, Disk& disk);

  // Best effort: git's folder is read-only in some sandboxes.
  void copy(std::string_view line) noexcept;

  // Caught up.
  EventLog& log();
  void close() { log_.close(); }

  // The journal's events that were written on the current branch and that `checkout` lacks, oldest first.
  std::vector<EventRef> recoverable(const State& checkout);

 private:
  std::optional<LogFolder> folder();

  Git& git_;
  Disk& disk_;
  EventLog log_;
};

}  // namespace worklog
