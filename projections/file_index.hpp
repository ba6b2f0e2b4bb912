#pragma once

#include <unordered_map>
#include <vector>

#include "projections/event_index.hpp"

namespace worklog {

// For each identity of a link, the events that took it. links.hpp says which one counts.
class FileIndex {
 public:
  // The last link_files calls on a task that gave a link a hash, and that unlinked it. They speak for its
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
        Relink& relink =
            relinks_[key_of(event.task, reference.is_link() ? reference.identity : reference.target)];
        events.keep_later(reference.has_hash ? relink.hashed : relink.unlinked, ref);
      }
      if (!reference.is_link()) continue;
      if (reference.identity >= linked_.size()) linked_.resize(events.paths().size());
      linked_[reference.identity].path = reference.target;
      events.insert(linked_[reference.identity].by, ref);
    }
  }

  Symbol size() const { return Symbol(linked_.size()); }
  const Timeline& linked_by(Symbol identity) const { return linked_[identity].by; }
  // kNone for a string that is no link's identity.
  Symbol path_of(Symbol identity) const { return linked_[identity].path; }

  Relink relink(TaskRef task, Symbol identity) const {
    const auto found = relinks_.find(key_of(task, identity));
    return found == relinks_.end() ? Relink{} : found->second;
  }

 private:
  static std::uint64_t key_of(TaskRef task, Symbol identity) { return std::uint64_t{task} << 32 | identity; }

  struct Linked {
    Symbol path = kNone;
    Timeline by;
  };
  std::vector<Linked> linked_;
  std::unordered_map<std::uint64_t, Relink> relinks_;
};

}  // namespace worklog
