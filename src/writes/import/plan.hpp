#pragma once

#include <string>
#include <vector>

#include "src/store/log/event_log.hpp"
#include "src/writes/commands/draft.hpp"
#include "src/writes/import/account.hpp"

// Turns a store into the events that the log lacks. Each line derives from its record, and a line that
// changes something also from the imported line that it follows; so two clones that import the same store and
// merge have one copy. What depends on the checkout is left to links.hpp.
namespace worklog::imports {

struct PlannedEvent {
  Draft draft;
  Millis at = 0;
  Millis order = 0;
  std::string source;
  std::string line;
  // For linking.
  std::string own_file;
  std::string commit;
  bool is_of_closed_task = false;
};

struct Plan {
  std::vector<PlannedEvent> events;
  Account account;
};

// `own_key` is redacted too.
Plan plan_import(std::string_view source_name, Store store, EventLog& log, const std::string& own_key);

// Gives the draft an id from its source and `name`, and a line that sorts at `order`.
PlannedEvent stamped(Draft draft, const std::string& source, std::string_view name, Millis at, Millis order,
                     const std::string& author = {});

// In the log's order, less those that it has got since they were planned.
std::string lines_of(const Plan& plan, const State& state);

}  // namespace worklog::imports
