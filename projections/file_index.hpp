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
      Linked& linked = linked_[reference.identity];
      if (linked.by.empty() && reference.identity != reference.target)
        anchors_[reference.target].push_back(reference.identity);
      events.insert(linked.by, ref);
      if (linked.by.back() != ref) continue;
      linked.path = reference.target;
      linked.code = reference.code;
    }
  }

  Symbol size() const { return Symbol(linked_.size()); }
  const Timeline& linked_by(Symbol identity) const { return linked_[identity].by; }
  // kNone for a string that is no link's identity.
  Symbol path_of(Symbol identity) const { return linked_[identity].path; }

  // The definition that its latest anchor names, or lies in.
  Symbol code_of(Symbol identity) const { return linked_[identity].code; }
  bool is_linked_file(Symbol path) const {
    return (path < linked_.size() && linked_[path].path == path) || anchors_.contains(path);
  }
  // The identities of all links to a file, whole or anchored.
  std::vector<Symbol> links_into(Symbol path) const {
    const auto anchors = anchors_.find(path);
    std::vector<Symbol> identities = anchors == anchors_.end() ? std::vector<Symbol>() : anchors->second;
    if (path < linked_.size() && linked_[path].path == path) identities.push_back(path);
    return identities;
  }

  Relink relink(TaskRef task, Symbol identity) const {
    const auto found = relinks_.find(key_of(task, identity));
    return found == relinks_.end() ? Relink{} : found->second;
  }

 private:
  static std::uint64_t key_of(TaskRef task, Symbol identity) { return std::uint64_t{task} << 32 | identity; }

  struct Linked {
    Symbol path = kNone;
    Symbol code = kNone;
    Timeline by;
  };
  std::vector<Linked> linked_;
  std::unordered_map<Symbol, std::vector<Symbol>> anchors_;  // By path.
  std::unordered_map<std::uint64_t, Relink> relinks_;
};

}  // namespace worklog
