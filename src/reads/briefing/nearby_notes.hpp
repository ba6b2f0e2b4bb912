#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"

namespace worklog {

// Finds the notes on the files that are being worked on, however old. Asking after every linked file is too
// slow for each briefing, so which of them have moved is kept for as long as nothing can have moved one.
class NearbyNotes {
 public:
  // Current dead ends, decisions and notes; each file's best comes before any file's second best.
  // `state_of_tree` is any text that changes when a file is moved.
  std::vector<EventRef> on(const Viewer& viewer, const std::vector<std::string>& files,
                           const std::string& state_of_tree, std::size_t most);

 private:
  void find_moved(const Viewer& viewer, const std::string& state_of_tree);

  std::string state_of_tree_;
  std::uint64_t generation_ = 0;
  Symbol looked_at_{0};
  std::multimap<std::string, Symbol, std::less<>>
      moved_to_;  // The identities of links, by their file's new path.
};

}  // namespace worklog
