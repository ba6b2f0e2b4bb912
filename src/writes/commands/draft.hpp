#pragma once

#include <string>

#include "projections/state.hpp"
#include "src/base/json/json.hpp"

namespace worklog {

// An event before it is stamped and appended.
struct Draft {
  Tool tool = Tool::unknown;
  Json fields;  // The tool's arguments, with every id whole.
  std::string id;
};

// All that a command may consult. It does no I/O.
struct Situation {
  const State& state;
  const State& journal;  // For entries that the briefing shows and this checkout lacks.
  std::string_view session;
  Millis now = 0;
};

}  // namespace worklog
