#include "projections/event_index.hpp"

#include <algorithm>

#include "schema/tools.hpp"

namespace worklog {
namespace {

std::uint32_t hash_of(const Uuid& key) { return table_hash(&key, sizeof key); }

std::optional<Uuid> ordinary_uuid(std::string_view id) {
  const auto uuid = parse_uuid(id);
  return uuid && uuid->high != 0 ? uuid : std::nullopt;
}

}  // namespace

void EventIndex::expect(const Event& event) const { by_id_.prefetch(hash_of(event.uuid)); }

[[gnu::flatten]] EventIndex::Added EventIndex::add(const Event& event, Location location) {
  const Uuid key = event.uuid.high != 0 ? event.uuid : Uuid{.high = 0, .low = other_ids_.intern(event.id)};
  const EventRef ref =
      by_id_.find_or_add(hash_of(key), size(), [&](EventRef row) { return headers_[row].id == key; });
  if (ref != size()) return {.ref = ref, .is_new = false};
  headers_.push_back({.id = key});
  fill(headers_[ref], event, location);
  return {.ref = ref, .is_new = true};
}

void EventIndex::replace(EventRef ref, const Event& event, Location location) {
  fill(headers_[ref], event, location);
}

void EventIndex::fill(EventHeader& header, const Event& event, Location location) {
  header.at = event.at;
  header.order = event.order;
  header.location = location;
  header.task = task_ids_.intern(event.task);
  header.session = sessions_.intern(event.session);
  header.author = authors_.intern(event.author);
  header.branch = branches_.intern(event.branch);
  header.tool = event.tool;
  header.kind = event.kind;
  header.status = event.status;
  header.priority = event.priority;
  header.carries = event.carries;
  header.first_reference = static_cast<std::uint32_t>(references_.size());
  if (event.tool == Tool::unknown) {
    // Nothing is known of such an event but its tool's name, which is kept as its one label.
    references_.push_back({.target = labels_.intern(event.tool_name), .role = Role::label});
  }
  for (const Mention& mention : event.mentions) {
    references_.push_back({.hash = mention.hash.value_or(0),
                           .target = table_for(mention.role).intern(mention.target),
                           .role = mention.role,
                           .has_hash = mention.hash.has_value()});
  }
  header.reference_count = (references_.size() - header.first_reference) & 0xff'ffff;
}

Symbols& EventIndex::table_for(Role role) {
  switch (role) {
    case Role::file:
    case Role::auto_file:
    case Role::unlink: return paths_;
    case Role::need:
    case Role::parent: return task_ids_;
    case Role::label: return labels_;
    default: return entry_ids_;
  }
}

EventRef EventIndex::find_key(Uuid key) const {
  return by_id_.find(hash_of(key), [&](EventRef row) { return headers_[row].id == key; });
}

EventRef EventIndex::find(std::string_view id) const {
  const auto uuid = ordinary_uuid(id);
  return find_key(uuid ? *uuid : Uuid{.high = 0, .low = other_ids_.find(id)});
}

EventRef EventIndex::find(const EventIndex& other, EventRef theirs) const {
  return other[theirs].id.high != 0 ? find_key(other[theirs].id) : find(other.id_of(theirs));
}

std::string EventIndex::id_of(EventRef ref) const {
  const Uuid key = headers_[ref].id;
  return key.high != 0 ? format_uuid(key) : std::string(other_ids_[static_cast<Symbol>(key.low)]);
}

std::string_view EventIndex::tool_name(EventRef ref) const {
  const Tool tool = headers_[ref].tool;
  return tool == Tool::unknown ? labels_[target(ref, Role::label)] : spec_of(tool).name;
}

std::vector<EventRef> EventIndex::entries_with_prefix(std::string_view prefix) const {
  if (const EventRef whole = find(prefix); whole != kNone && headers_[whole].is_entry()) return {whole};
  // The least and greatest UUIDs that start this way bound all the others.
  const auto completed = [&](std::string pattern) {
    return parse_uuid(pattern.replace(0, prefix.size(), prefix));
  };
  const auto least = completed("00000000-0000-0000-0000-000000000000");
  const auto most = completed("ffffffff-ffff-ffff-ffff-ffffffffffff");
  std::vector<EventRef> found;
  for (EventRef ref = 0; ref < size(); ++ref) {
    const Uuid key = headers_[ref].id;
    const bool matches = key.high != 0 ? least && most && *least <= key && key <= *most
                                       : other_ids_[static_cast<Symbol>(key.low)].starts_with(prefix);
    if (matches && headers_[ref].is_entry()) found.push_back(ref);
  }
  return found;
}

Symbol EventIndex::target(EventRef ref, Role role) const {
  for (const Reference& reference : references(ref)) {
    if (reference.role == role) return reference.target;
  }
  return kNone;
}

bool EventIndex::id_before(EventRef a, EventRef b) const {
  const Uuid first = headers_[a].id;
  const Uuid second = headers_[b].id;
  return first.high != 0 && second.high != 0 ? first < second : id_of(a) < id_of(b);
}

void EventIndex::insert_late(Timeline& timeline, EventRef ref) const {
  const auto place =
      std::ranges::lower_bound(timeline, ref, [&](EventRef a, EventRef b) { return before(a, b); });
  if (place == timeline.end() || *place != ref) timeline.insert(place, ref);
}

void EventIndex::sort(Timeline& timeline) const {
  const auto in_order = [&](EventRef a, EventRef b) { return before(a, b); };
  // A merged log is a few sorted runs, which suits a merge sort.
  if (!std::ranges::is_sorted(timeline, in_order)) std::ranges::stable_sort(timeline, in_order);
}

}  // namespace worklog
