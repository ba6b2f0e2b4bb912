#include "src/reads/queries/latest_events.hpp"

#include <algorithm>
#include <span>

namespace worklog {

LatestEvents latest_events(EventLog& log, std::size_t limit, bool with_receipts) {
  const EventIndex& events = log.state().events();
  Timeline timeline;
  for (EventRef ref{0}; ref < events.size(); ++ref) {
    if (events[ref].is_own() && (with_receipts || !is_receipt(events[ref].tool))) timeline.push_back(ref);
  }
  events.sort(timeline);
  LatestEvents latest{.total = timeline.size()};
  for (const EventRef ref : std::span(timeline).last(std::min(limit, timeline.size())))
    latest.events.push_back(log.fields(ref));
  return latest;
}

}  // namespace worklog
