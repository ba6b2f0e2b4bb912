#pragma once

#include "projections/state.hpp"

namespace worklog {

// The last handoff of the session that wrote the last entry; else that entry. It is of this checkout.
EventRef last_stop(const State& state, Millis now);

}  // namespace worklog
