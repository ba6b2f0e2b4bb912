#pragma once

#include <string>

#include "src/reads/queries/upkeep.hpp"

// `worklog tidy`: each thing that needs a look, with the command that settles it.
namespace worklog {

// At most `most` of each sort.
std::string to_text(const Untidiness& found, Millis now, std::size_t most);
Json to_json(const Untidiness& found, Millis now);

}  // namespace worklog
