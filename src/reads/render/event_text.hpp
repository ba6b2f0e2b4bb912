#pragma once

#include <string>

#include "src/reads/queries/latest_events.hpp"

namespace worklog {

std::string to_text(const LatestEvents& latest);
Json to_json(const LatestEvents& latest);

}  // namespace worklog
