#pragma once

#include <span>
#include <vector>

#include "projections/event_index.hpp"

namespace worklog {

// What each session wrote.
class SessionIndex {
 public:
  void apply(const EventIndex& events, EventRef ref) {
    const Symbol session = events.context(ref).session;
    if (session == kNone) return;
    if (session >= writes_.size()) writes_.resize(events.sessions().size());
    events.insert(writes_[session], ref);
    if (events[ref].is_own()) events.keep_later(latest_write_, ref);
  }

  std::span<const EventRef> writes(Symbol session) const {
    if (session >= writes_.size()) return {};
    return writes_[session];
  }
  EventRef latest_write() const { return latest_write_; }

 private:
  std::vector<Timeline> writes_;
  EventRef latest_write_ = kNone;
};

}  // namespace worklog
