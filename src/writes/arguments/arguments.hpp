#pragma once

#include "schema/tools.hpp"
#include "src/base/json/json.hpp"

namespace worklog {

// The one decoder for every tool's arguments. It forgives what has a certain meaning, and returns an object
// with the table's names, types and order, absent arguments left out. Anything else throws an Error that
// names the argument and what it takes.
Json decode_arguments(const ToolSpec& tool, const Json& given);

// Such as "one of: high, normal, low".
std::string what_it_takes(const ArgumentSpec& argument);

// Accepts an object, or one sent as a string; null stands for an empty one.
Json arguments_object(const Json& given);

}  // namespace worklog
