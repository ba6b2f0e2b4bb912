#pragma once

#include <optional>
#include <string>

#include "src/store/git/git.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// Chooses the file that writers append to. With segments, that is never one that git tracks, so no two
// branches ever change the same file. A segment stays untracked for as long as git's index stays as it was,
// which needs no question; local/ remembers the name, and the index for which that is known.
class Segments {
 public:
  Segments(const LogFolder& folder, Git& git) : folder_(folder), git_(git) {}

  // Before the lock: if the index has changed, asks git whether the segment is still untracked.
  void look();
  // The file that the last write went to, if it may take more.
  std::optional<std::string> current();
  // As current(), drawing a new name if need be. The caller holds the lock.
  std::string for_write(Millis now);

 private:
  std::optional<std::string> last_written() const;
  std::string proof_for(const std::string& path);
  std::string read_memo(std::string_view name) const;

  const LogFolder& folder_;
  Git& git_;
  std::string refuted_;  // A proof that git would not confirm, and so is not asked about again.
};

}  // namespace worklog
