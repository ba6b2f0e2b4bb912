#pragma once

#include <span>
#include <string>
#include <vector>

#include "projections/paged_vector.hpp"
#include "projections/symbols.hpp"
#include "schema/event.hpp"
#include "schema/ids.hpp"

namespace worklog {

// An event's row, in order of arrival. It means nothing outside one State.
using EventRef = std::uint32_t;
using TaskRef = Symbol;

// Events in the log's order, oldest first.
using Timeline = std::vector<EventRef>;

// Where a line is, so that its text can stay on disk.
struct Location {
  std::uint64_t offset = 0;
  std::uint32_t length = 0;
  std::uint32_t file = 0;
};

// A Mention whose target is interned in the table for its role.
struct Reference {
  std::uint64_t hash = 0;
  Symbol target = kNone;
  Role role = Role::file;
  bool has_hash = false;

  bool is_link() const { return role == Role::file || role == Role::auto_file; }
};

// All that memory holds of an event.
struct EventHeader {
  Uuid id;  // With `high` zero, `low` is the symbol of an id that is no UUID.
  Millis at = 0;
  Millis order = 0;
  Location location;
  TaskRef task = kNone;
  Symbol session = kNone;
  Symbol author = kNone;
  Symbol branch = kNone;
  std::uint32_t first_reference = 0;
  std::uint32_t reference_count : 24 = 0;
  Tool tool = Tool::unknown;
  Kind kind = Kind::none;
  Status status = Status::none;
  Priority priority = Priority::none;
  Carries carries;

  bool is_entry() const { return kind != Kind::none; }
  bool is_sign_of_life() const {
    return tool == Tool::create_task || tool == Tool::update_progress || is_entry();
  }
  bool closes_with_summary() const {
    return tool == Tool::update_progress && is_closed(status) && carries.summary;
  }
};

// The set of events: one header for each id.
class EventIndex {
 public:
  struct Added {
    EventRef ref;
    bool is_new;  // Else `ref` is the earlier event with this id, unchanged.
  };
  Added add(const Event& event, Location location);
  // Says that add() is coming, so that the wait for memory overlaps other work.
  void expect(const Event& event) const;
  void replace(EventRef ref, const Event& event, Location location);

  EventRef size() const { return headers_.size(); }
  const EventHeader& operator[](EventRef ref) const { return headers_[ref]; }
  EventRef find(std::string_view id) const;
  EventRef find(const EventIndex& other, EventRef theirs) const;
  std::string id_of(EventRef ref) const;
  std::string_view tool_name(EventRef ref) const;
  std::vector<EventRef> entries_with_prefix(std::string_view prefix) const;

  // The first target that the event has in a role.
  Symbol target(EventRef ref, Role role) const;
  std::span<const Reference> references(EventRef ref) const {
    if (ref == kNone) return {};
    return std::span(references_).subspan(headers_[ref].first_reference, headers_[ref].reference_count);
  }

  // The log's order, which is the same in every clone.
  bool before(EventRef a, EventRef b) const {
    const Millis first = headers_[a].order;
    const Millis second = headers_[b].order;
    return first != second ? first < second : id_before(a, b);
  }
  void keep_later(EventRef& slot, EventRef ref) const {
    if (slot == kNone || before(slot, ref)) slot = ref;
  }
  void insert(Timeline& timeline, EventRef ref) const {
    if (timeline.empty() || before(timeline.back(), ref)) {
      timeline.push_back(ref);
    } else {
      insert_late(timeline, ref);
    }
  }
  void sort(Timeline& timeline) const;

  const Symbols& task_ids() const { return task_ids_; }
  const Symbols& entry_ids() const { return entry_ids_; }
  const Symbols& sessions() const { return sessions_; }
  const Symbols& authors() const { return authors_; }
  const Symbols& branches() const { return branches_; }
  const Symbols& paths() const { return paths_; }
  const Symbols& labels() const { return labels_; }

 private:
  void fill(EventHeader& header, const Event& event, Location location);
  Symbols& table_for(Role role);
  EventRef find_key(Uuid key) const;
  bool id_before(EventRef a, EventRef b) const;
  void insert_late(Timeline& timeline, EventRef ref) const;

  PagedVector<EventHeader> headers_;
  std::vector<Reference> references_;
  FlatIndex by_id_;
  Symbols other_ids_;
  Symbols task_ids_;
  Symbols entry_ids_;  // Only those that another event names.
  Symbols sessions_;
  Symbols authors_;
  Symbols branches_;
  Symbols paths_;
  Symbols labels_;
};

}  // namespace worklog
