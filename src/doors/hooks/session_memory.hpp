#pragma once

#include <set>
#include <string>

#include "src/store/log/log_folder.hpp"

namespace worklog {

// What the hooks have already said or seen in one session. It is locked while open, so that a hook which runs
// twice at once still speaks once. It throws if it cannot remember, and the hook then says nothing: a
// reminder that could not be crossed off would come at every turn.
class SessionMemory {
 public:
  SessionMemory(const LogFolder& folder, std::string_view session);

  bool has(std::string_view fact) const;
  // False if it was known already.
  bool learn(std::string_view fact);

  static void forget_old_sessions(const LogFolder& folder, Millis now);

 private:
  platform::File file_;
  std::set<std::string, std::less<>> facts_;
};

}  // namespace worklog
