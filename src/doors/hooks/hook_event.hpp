#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/event.hpp"
#include "src/doors/clients/clients.hpp"

namespace worklog {

// A hook's input, with the clients' differences in spelling taken out.
struct HookEvent {
  const Client* client = nullptr;  // The one that is really calling.
  std::optional<Moment> moment;
  std::string name;
  std::string session;
  std::string agent;  // Of a subagent, which has a context of its own.
  std::string model;
  std::string folder;
  bool follows_clear = false;
  bool follows_reminder = false;  // Or an interruption: either way, this stop must be let through.

  Tool own_tool = Tool::unknown;
  Json tool_input;
  std::vector<std::string> paths;  // That the tool read or edited.
  std::string shell_command;
  bool is_edit = false;
};

HookEvent read_hook_event(const Client& configured, const Json& payload);

}  // namespace worklog
