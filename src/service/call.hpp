#pragma once

#include <string>

#include "src/base/support/reply.hpp"
#include "src/service/workspace.hpp"

namespace worklog {

// Who is calling, as far as the door knows. A hook's stamps in the arguments override it.
struct Caller {
  std::string session;
  std::string model;
  bool leaves_receipt = true;
  // A command with no session known: each run has a new id, yet may repeat the one before.
  bool is_anonymous = false;
};

// The way in for MCP, the command line and hooks alike, and the one place that turns a refusal into a reply.
Reply call_tool(Workspace& workspace, Tool tool, const Json& arguments, const Caller& caller);

}  // namespace worklog
