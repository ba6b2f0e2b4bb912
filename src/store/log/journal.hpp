#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "src/store/git/git.hpp"
#include "src/store/log/disk.hpp"
#include "src/store/log/event_log.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// Where an event was written: its branch, or with none, a name for the worktree that no branch could have.
std::string place_name(const std::string& git_folder, const std::string& branch);

// The id of a line that worklog wrote, found without parsing it; empty if there is none.
std::string_view id_in_line(std::string_view line);

// A copy of the latest writes in git's common folder, where a reset cannot reach and every worktree can. It
// is also what tells this machine's writes from a stranger's.
class Journal {
 public:
  Journal(Git& git, Disk& disk);

  // Nothing outside a repository.
  std::optional<LogFolder> folder();
  // Of this checkout, now.
  std::string place();

  // Best effort: git's folder is read-only in some sandboxes. Says whether the lines are there.
  bool copy(std::string_view lines) noexcept;
  // For good.
  void erase(const std::unordered_set<std::string>& ids);

  // Caught up.
  EventLog& log();
  // As the last log() left it, so that its rows still mean what they did.
  EventLog& log_as_it_was() { return log_; }
  void close() { log_.close(); }
  // By id, for the events whose lines name no branch.
  std::unordered_map<std::string, std::string> unstated_places();

  // Held while a task is chosen and taken, so that no other worktree takes it too. Nothing if it cannot be
  // had.
  std::optional<platform::File> lock_all_worktrees();

 private:
  Git& git_;
  Disk& disk_;
  EventLog log_;
};

}  // namespace worklog
