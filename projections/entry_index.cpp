#include "projections/entry_index.hpp"

namespace worklog {

void EntryIndex::apply(const EventIndex& events, EventRef ref) {
  if (events[ref].is_entry()) {
    events.insert(all_, ref);
    events.insert(by_kind_[static_cast<std::size_t>(events[ref].kind)], ref);
  }
  for (const Reference& reference : events.references(ref)) {
    if (reference.role != Role::answers && reference.role != Role::supersedes &&
        reference.role != Role::entry)
      continue;
    if (reference.target >= by_target_.size()) by_target_.resize(reference.target + 1);
    if (by_target_[reference.target].empty()) absent_targets_.push_back(reference.target);
    events.insert(by_target_[reference.target], ref);
  }
}

void EntryIndex::settle(const EventIndex& events) {
  std::erase_if(absent_targets_, [&](Symbol target) {
    const EventRef entry = events.find(events.entry_ids()[target]);
    if (entry != kNone && events[entry].is_entry()) targets_.emplace(entry, target);
    return entry != kNone;
  });
}

Symbol EntryIndex::target_for(EventRef entry) const {
  const auto found = targets_.find(entry);
  return found == targets_.end() ? kNone : found->second;
}

std::span<const EventRef> EntryIndex::amendments_of_target(Symbol target) const {
  if (target >= by_target_.size()) return {};
  return by_target_[target];
}

std::span<const EventRef> EntryIndex::amendments(const EventIndex& events, std::string_view id) const {
  return amendments_of_target(events.entry_ids().find(id));
}

std::vector<EventRef> EntryIndex::amended() const {
  std::vector<EventRef> entries;
  entries.reserve(targets_.size());
  for (const auto& [entry, target] : targets_) entries.push_back(entry);
  return entries;
}

}  // namespace worklog
