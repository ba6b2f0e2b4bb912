#include "projections/event_index.hpp"

#include <algorithm>

#include "schema/tools.hpp"

namespace worklog {
namespace {

std::uint32_t hash_of(const Uuid& key) { return table_hash(&key, sizeof key); }

char first_byte(const Uuid& key) { return static_cast<char>(key.high >> 56); }

std::optional<Uuid> ordinary_uuid(std::string_view id) {
  const auto uuid = parse_uuid(id);
  return uuid && uuid->high != 0 ? uuid : std::nullopt;
}

}  // namespace

// The row that has this id; size() if it is new, and then its header must follow.
EventRef EventIndex::claim(Uuid key) {
  const EventRef ref(
      by_id_.find_or_add(hash_of(key), size(), [&](std::uint32_t row) { return headers_[row].id == key; }));
  if (ref == size()) first_bytes_ += first_byte(key);
  return ref;
}

EventIndex::Added EventIndex::add(const Event& event, Location location) {
  const EventRef ref = claim(tables_.key_for(event));
  if (ref != size()) return {.ref = ref, .is_new = false};
  headers_.push_back(tables_.header_for(event, location));
  return {.ref = ref, .is_new = true};
}

[[gnu::flatten]] std::vector<EventIndex::Repeat> EventIndex::add(const EventBatch& batch) {
  const HeaderTables::Translation translation = tables_.adopt(batch.tables);
  by_id_.reserve(size() + batch.rows_to_come);
  std::vector<Repeat> repeats;
  for (std::size_t row = 0; row < batch.headers.size(); ++row) {
    // The table of ids outgrows the cache, so the wait for a later slot overlaps this row's work.
    if (row + 16 < batch.headers.size()) by_id_.prefetch(hash_of(batch.headers[row + 16].id));
    if (const EventRef ref = claim(translation.key(batch.headers[row].id)); ref == size()) {
      translation.apply(headers_.push_back(batch.headers[row]));
    } else {
      repeats.push_back({.earlier = ref, .row = row});
    }
  }
  return repeats;
}

void EventIndex::replace(EventRef ref, const Event& event, Location location) {
  headers_[ref] = tables_.header_for(event, location);
}

EventRef EventIndex::find_key(Uuid key) const {
  return EventRef(by_id_.find(hash_of(key), [&](std::uint32_t row) { return headers_[row].id == key; }));
}

EventRef EventIndex::find(std::string_view id) const {
  const auto uuid = ordinary_uuid(id);
  return find_key(uuid ? *uuid : Uuid{.high = 0, .low = odd_ids().find(id)});
}

EventRef EventIndex::find(const EventIndex& other, EventRef theirs) const {
  return other[theirs].id.high != 0 ? find_key(other[theirs].id) : find(other.id_of(theirs));
}

std::string EventIndex::id_of(EventRef ref) const {
  const Uuid key = headers_[ref].id;
  return key.high != 0 ? format_uuid(key) : std::string(odd_ids()[Symbol(key.low)]);
}

std::string_view EventIndex::tool_name(EventRef ref) const {
  const Tool tool = headers_[ref].tool;
  return tool == Tool::unknown ? labels()[target(ref, Role::label)] : spec_of(tool).name;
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
  const auto take = [&](EventRef ref) {
    if (ref != kNone && headers_[ref].is_entry()) found.push_back(ref);
  };
  if (least && most) {
    for (std::size_t row = 0; (row = first_bytes_.find(first_byte(*least), row)) != std::string::npos;
         ++row) {
      const Uuid key = headers_[EventRef(row)].id;
      if (key.high != 0 && *least <= key && key <= *most) take(EventRef(row));
    }
  }
  for (Symbol id{0}; id < odd_ids().size(); ++id) {
    if (odd_ids()[id].starts_with(prefix)) take(find_key({.high = 0, .low = id}));
  }
  return found;
}

Symbol EventIndex::target(EventRef ref, Role role) const {
  for (const Reference& reference : references(ref)) {
    if (reference.role == role) return reference.target;
  }
  return kNone;
}

bool EventIndex::id_before(EventRef ours, const EventIndex& other, EventRef theirs) const {
  const Uuid first = headers_[ours].id;
  const Uuid second = other[theirs].id;
  return first.high != 0 && second.high != 0 ? first < second : id_of(ours) < other.id_of(theirs);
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
