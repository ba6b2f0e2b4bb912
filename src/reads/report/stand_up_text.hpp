#pragma once

#include "src/reads/report/report.hpp"

namespace worklog {

// Drops items until the text fits. What is stuck is served first, with up to half of the room; then the lists
// take turns, so that no long one crowds out the others.
void fit_stand_up(StandUp& stand_up, std::size_t room, Millis now);

std::string stand_up_text(const StandUp& stand_up, Millis now);
Json stand_up_json(const StandUp& stand_up);

}  // namespace worklog
