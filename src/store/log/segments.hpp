#pragma once

#include <optional>
#include <string>

#include "src/store/git/git.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// Chooses the file that writers append to. With segments, that is never one that git tracks, so no two
// branches ever change the same file.
class Segments {
 public:
  Segments(const LogFolder& folder, Git& git) : folder_(folder), git_(git) {}

  // The file that the last write went to, if it may take more.
  std::optional<std::string> current();
  // As current(), drawing a new name if need be. The caller holds the lock.
  std::string for_write(Millis now);

 private:
  const LogFolder& folder_;
  Git& git_;
  // Git's answer holds until its index changes.
  std::string known_untracked_;
  platform::FileStamp index_when_asked_;
};

}  // namespace worklog
