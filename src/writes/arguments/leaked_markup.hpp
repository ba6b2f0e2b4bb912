#pragma once

#include "schema/tools.hpp"
#include "src/base/json/json.hpp"

namespace worklog {

// A model sometimes closes an argument with the wrong tag, and the arguments after it arrive as the tail of
// its text. Storing that would file the note without them. Throws if so; prose that only quotes tags passes.
void refuse_leaked_markup(const ToolSpec& tool, const Json& arguments);

}  // namespace worklog
