#pragma once

#include <string>

#include "src/store/git/git.hpp"
#include "src/store/log/ledger.hpp"
#include "src/store/log/segments.hpp"

namespace worklog {

// Places the events of read tools. One goes into the log only if git already sees a change there; otherwise
// it waits in local/ for the next write, because a dirty checkout blocks `git switch` and `git pull`.
class Receipts {
 public:
  Receipts(Ledger& ledger, Segments& segments, Git& git, Disk& disk);

  // Lets git work out its answer while the log is replayed.
  void anticipate();
  // Never throws: a lost receipt is better than a failed read.
  void record(const std::string& line) noexcept;

  // Caught up.
  EventLog& waiting();
  // For a writer, which holds the lock: the lines to put ahead of its own, and then the end of their wait.
  std::string waiting_lines() const;
  void clear_waiting() const;

 private:
  bool can_take_receipt(const std::string& path);

  // What git last said, and what it was said of.
  struct Answer {
    std::string path;
    platform::FileStamp index;
    platform::FileStamp file;
    std::uint64_t generation = 0;
    bool is_changed = false;
  };

  Ledger& ledger_;
  Segments& segments_;
  Git& git_;
  Disk& disk_;
  EventLog waiting_;
  Answer answer_;
};

}  // namespace worklog
