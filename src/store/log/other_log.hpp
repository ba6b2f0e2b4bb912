#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/store/log/log_folder.hpp"

namespace worklog {

// The ids in another worktree's log, past the point where it parts from ours. Two worktrees' logs are mostly
// the same long file with different ends, so that point is found by bisection and only the end is read. A
// file that cannot be read counts as empty.
class OtherLog {
 public:
  // `waiting_file` may be empty. Says whether anything changed.
  bool refresh(const LogFolder& ours, const LogFolder& theirs, const std::string& waiting_file);

  bool has(std::uint64_t id_hash) const;

 private:
  struct End {
    platform::FileStamp stamp;
    std::uint64_t read_to = 0;
    std::vector<std::uint64_t> id_hashes;
  };

  static bool read_end(const std::string& path, const std::string& our_copy, End& end);
  void list_segments(const LogFolder& ours, const LogFolder& theirs);

  platform::FileStamp segments_when_listed_;
  std::vector<std::string>
      segments_;  // Those that we lack. A segment that both have is committed, and alike.
  std::map<std::string, End> ends_;
  std::vector<std::uint64_t> sorted_;
};

}  // namespace worklog
