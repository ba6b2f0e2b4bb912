#pragma once

#include <vector>

#include "src/store/log/event_log.hpp"

namespace worklog {

// The end of the log, in its order, as `worklog log` shows it.
struct LatestEvents {
  std::vector<Json> events;
  std::size_t total = 0;
};

LatestEvents latest_events(EventLog& log, std::size_t limit, bool with_receipts);

}  // namespace worklog
