#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "projections/event_index.hpp"

namespace worklog {

// For each path, the events that linked it. They carry the hashes; links.hpp says which one counts.
class FileIndex {
 public:
  void apply(const EventIndex& events, EventRef ref) {
    const EventHeader& event = events[ref];
    if (event.tool == Tool::link_files && event.task != kNone) events.insert(relinks_[event.task], ref);
    for (const Reference& reference : events.references(ref)) {
      if (!reference.is_link()) continue;
      if (reference.target >= linked_by_.size()) linked_by_.resize(events.paths().size());
      events.insert(linked_by_[reference.target], ref);
    }
  }

  Symbol size() const { return static_cast<Symbol>(linked_by_.size()); }
  const Timeline& linked_by(Symbol path) const { return linked_by_[path]; }

  // The link_files calls on a task, which speak for its entries too.
  std::span<const EventRef> relinks(TaskRef task) const {
    const auto found = relinks_.find(task);
    if (found == relinks_.end()) return {};
    return found->second;
  }

 private:
  std::vector<Timeline> linked_by_;
  std::unordered_map<TaskRef, Timeline> relinks_;
};

}  // namespace worklog
