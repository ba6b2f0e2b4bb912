#pragma once

#include "src/base/support/reply.hpp"
#include "src/service/request.hpp"

namespace worklog {

// A tool call as text, for the doors that speak it. It cuts a read to size and renders it, and it is the one
// place that turns a refusal into a reply.
Reply call_tool(Workspace& workspace, Tool tool, const Json& arguments, const Caller& caller);

}  // namespace worklog
