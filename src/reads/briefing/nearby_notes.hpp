#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"
#include "src/store/git/branch_changes.hpp"

namespace worklog {

// Finds the notes on the files that are being worked on, however old. Which linked files have moved, and
// which this branch has changed, take git to answer. So the answers are kept while no linked file and no
// commit changes.
class NearbyNotes {
 public:
  explicit NearbyNotes(Git& git) : git_(git), changes_(git) {}

  // Comes first in each call.
  void look(const Viewer& viewer);
  const std::vector<std::string>& changed_on_branch() const { return changed_; }

  // Current dead ends, decisions and notes; each file's best comes before any file's second best.
  std::vector<EventRef> on(const State& state, const std::vector<std::string>& files, std::size_t most) const;

 private:
  std::string stamp_of(std::string_view path) const;
  std::uint64_t fingerprint_of_links(const Viewer& viewer);
  std::uint64_t fingerprint_of_moves() const;

  Git& git_;
  BranchChanges changes_;
  std::uint64_t links_seen_ = 0;
  std::uint64_t moves_seen_ = 0;
  std::vector<std::string> changed_;
  // The identities of links, by their file's new path.
  std::multimap<std::string, Symbol, std::less<>> moved_to_;
};

}  // namespace worklog
