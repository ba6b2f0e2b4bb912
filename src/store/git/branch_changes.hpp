#pragma once

#include <string>
#include <vector>

#include "src/store/git/git.hpp"

namespace worklog {

// The ref that this branch most likely left: the remote's default branch, else main or its like. Empty if
// there is none.
std::string default_base(Git& git);

// The tracked files, outside the log, that differ between the working tree and its merge base with that ref;
// with no such base, HEAD.
class BranchChanges {
 public:
  explicit BranchChanges(Git& git) : git_(git) {}

  // None if git cannot say.
  std::vector<std::string> files();

 private:
  Git::Arguments question();

  Git& git_;
  std::optional<std::string> base_;
};

}  // namespace worklog
