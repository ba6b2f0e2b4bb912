#include "projections/links.hpp"

#include <algorithm>
#include <unordered_map>

namespace worklog {
namespace {

class LinkSet {
 public:
  bool has(Symbol path) const { return places_.contains(path); }

  void apply(const Reference& reference) {
    if (reference.role == Role::unlink) {
      if (const auto removed = places_.extract(reference.target)) links_[removed.mapped()].path = kNone;
    } else if (reference.is_link()) {
      const auto [place, is_new] = places_.try_emplace(reference.target, links_.size());
      if (is_new) links_.push_back({.path = reference.target, .hash = std::nullopt});
      Link& link = links_[place->second];
      // Merely naming a file in a note does not accept a change to it.
      if (reference.has_hash && (reference.role == Role::file || !link.hash)) link.hash = reference.hash;
    }
  }

  std::vector<Link> take() {
    std::erase_if(links_, [](const Link& link) { return link.path == kNone; });
    return std::move(links_);
  }

 private:
  std::vector<Link> links_;
  std::unordered_map<Symbol, std::size_t> places_;
};

bool was_unlinked_from(const State& state, EventRef entry, Symbol path) {
  bool unlinked = false;
  for (const EventRef amendment : state.entries().amendments(entry)) {
    if (state.events()[amendment].tool != Tool::link_files) continue;
    for (const Reference& reference : state.events().references(amendment)) {
      if (reference.target != path) continue;
      if (reference.role == Role::unlink || reference.is_link()) unlinked = reference.role == Role::unlink;
    }
  }
  return unlinked;
}

}  // namespace

std::vector<Link> task_links(const State& state, TaskRef task) {
  LinkSet links;
  for (const EventRef ref : state.tasks()[task].events) {
    const auto references = state.events().references(ref);
    if (references.empty() || state.is_retracted(ref)) continue;
    for (const Reference& reference : references) {
      if (!was_unlinked_from(state, ref, reference.target)) links.apply(reference);
    }
  }
  return links.take();
}

std::vector<Link> entry_links(const State& state, EventRef entry) {
  const EventIndex& events = state.events();
  Timeline calls;
  const auto add_calls_on_task = [&](EventRef linker) {
    for (const Reference& reference : events.references(linker)) {
      if (!reference.is_link()) continue;
      const auto [hashed, unlinked] = state.files().relink(events[entry].task, reference.target);
      for (const EventRef call : {hashed, unlinked}) {
        if (call != kNone && events.before(entry, call)) calls.push_back(call);
      }
    }
  };
  add_calls_on_task(entry);
  for (const EventRef ref : state.entries().amendments(entry)) {
    if (events[ref].tool != Tool::link_files) continue;
    calls.push_back(ref);
    add_calls_on_task(ref);
  }
  events.sort(calls);
  calls.erase(std::ranges::unique(calls).begin(), calls.end());

  LinkSet links;
  for (const Reference& reference : events.references(entry)) links.apply(reference);
  for (const EventRef call : calls) {
    const bool names_entry = events.target(call, Role::entry) != kNone;
    for (const Reference& reference : events.references(call)) {
      if (names_entry || links.has(reference.target)) links.apply(reference);
    }
  }
  return links.take();
}

}  // namespace worklog
