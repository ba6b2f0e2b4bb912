#pragma once

#include <vector>

#include "projections/event_index.hpp"

namespace worklog {

// Each EventRef is the last event that set the field, and the place to read its value.
struct Task {
  Timeline events;
  Millis last_sign_of_life = 0;
  EventRef created = kNone;  // Absent while the task's create_task is on a branch not merged yet.
  EventRef title = kNone;
  EventRef body = kNone;
  EventRef labels = kNone;
  EventRef needs = kNone;
  EventRef parent = kNone;
  EventRef status_set = kNone;
  EventRef priority_set = kNone;
  Status status = Status::todo;
  Priority priority = Priority::normal;
  bool has_sign_of_life = false;

  // False for an id that is only named as another task's need or parent.
  bool exists() const { return !events.empty(); }
  bool is_open() const { return exists() && !is_closed(status); }
};

class TaskIndex {
 public:
  void apply(const EventIndex& events, EventRef ref);

  TaskRef size() const { return TaskRef(tasks_.size()); }
  const Task& operator[](TaskRef task) const { return tasks_[task]; }

  // The tasks that ever had needs or a parent; only they can be on a cycle.
  const std::vector<TaskRef>& linked() const { return linked_; }

 private:
  void set_fields(const EventIndex& events, EventRef ref);

  PagedVector<Task> tasks_;
  std::vector<TaskRef> linked_;
};

}  // namespace worklog
