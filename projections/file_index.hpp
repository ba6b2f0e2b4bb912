#pragma once

#include <unordered_map>
#include <vector>

#include "projections/event_index.hpp"

namespace worklog {

// For each path, the events that linked it. They carry the hashes; links.hpp says which one counts.
class FileIndex {
 public:
  // The last link_files calls on a task that gave a path a hash, and that unlinked it. They speak for its
  // entries too.
  struct Relink {
    EventRef hashed = kNone;
    EventRef unlinked = kNone;
  };

  void apply(const EventIndex& events, EventRef ref) {
    const EventHeader& event = events[ref];
    const bool relinks = event.tool == Tool::link_files && event.task != kNone;
    for (const Reference& reference : events.references(ref)) {
      if (relinks && (reference.has_hash || reference.role == Role::unlink)) {
        Relink& relink = relinks_[key_of(event.task, reference.target)];
        events.keep_later(reference.has_hash ? relink.hashed : relink.unlinked, ref);
      }
      if (!reference.is_link()) continue;
      if (reference.target >= linked_by_.size()) linked_by_.resize(events.paths().size());
      events.insert(linked_by_[reference.target], ref);
    }
  }

  Symbol size() const { return static_cast<Symbol>(linked_by_.size()); }
  const Timeline& linked_by(Symbol path) const { return linked_by_[path]; }

  Relink relink(TaskRef task, Symbol path) const {
    const auto found = relinks_.find(key_of(task, path));
    return found == relinks_.end() ? Relink{} : found->second;
  }

 private:
  static std::uint64_t key_of(TaskRef task, Symbol path) { return std::uint64_t{task} << 32 | path; }

  std::vector<Timeline> linked_by_;
  std::unordered_map<std::uint64_t, Relink> relinks_;
};

}  // namespace worklog
