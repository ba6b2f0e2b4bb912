#pragma once

#include <optional>
#include <string>

#include "src/writes/commands/draft.hpp"

namespace worklog {

// Who wrote an event, and where. Empty fields are left out of the line.
struct Envelope {
  std::string branch;
  std::string commit;
  std::string author;
  std::string model;
  std::string session;
  std::string source;  // For an import, such as "beads:bd-12".
  std::optional<Millis> clock;
};

// The `clock` that the draft needs in order to sort after all that is known about its task and the entries it
// names; nothing if its time does that already.
std::optional<Millis> clock_for(const State& state, const Draft& draft, Millis at);

// The line, newline included: meaning first, then the envelope.
std::string event_line(const Draft& draft, Millis at, const Envelope& envelope);

Json to_json(const Link& link);

std::string random_event_id();

}  // namespace worklog
