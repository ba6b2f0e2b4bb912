#pragma once

#include <string>
#include <string_view>

#include "projections/state.hpp"

// From an id as people and models type it, whole or a unique prefix, to what it names.
namespace worklog {

// These return kNone if nothing matches, and throw if the id is too short or ambiguous.
TaskRef find_task(const State& state, std::string_view given);
EventRef find_entry(const State& state, std::string_view given);

// These also throw if nothing matches.
TaskRef resolve_task(const State& state, std::string_view given);
EventRef resolve_entry(const State& state, std::string_view given);

bool looks_like_task_id(std::string_view given);

// An entry's id as text shows it.
std::string short_id(std::string_view id);

}  // namespace worklog
