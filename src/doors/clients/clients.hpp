#pragma once

#include <string>
#include <vector>

#include "src/base/json/json.hpp"

// All that differs between clients, as one table. docs/agents.md says which of it was run.
namespace worklog {

enum class Moment : std::uint8_t { start, prompt, before_tool, after_tool, stop };

struct HookSpec {
  Moment moment;
  std::string_view event;
  std::string_view matcher;
};

enum class ServerForm : std::uint8_t { command_and_args, command_list, toml };

enum class HookForm : std::uint8_t {
  grouped,  // {"hooks":{EVENT:[{"matcher":…,"hooks":[HANDLER]}]}}
  flat,     // {"hooks":{EVENT:[HANDLER]}}
  plugin,   // A script of ours, which calls `worklog hook`.
};

// Paths from the root, or from the home folder. Of several, the client reads the first that exists; if none
// does, init makes the last.
struct Places {
  std::vector<std::string_view> server;
  std::string_view server_key;
  std::string_view hooks;
  bool hooks_are_personal = false;
  std::vector<std::string_view> rules;
};

// Where in a hook's output each answer goes, as keys separated by dots.
struct Dialect {
  std::string_view context;
  std::string_view arguments;  // Empty if the client tells the server its session itself.
  std::string_view reminder;
  std::string_view decision;  // Set to "block" beside a reminder, if the client needs that.
  std::string_view
      telltale;  // A key that only this client's payloads have; it runs other clients' hooks too.
};

struct Client {
  std::string_view name;
  std::string_view title;
  std::string_view program;
  std::vector<std::string_view>
      traces;  // Files or folders, in the repository or at home, that show it is used.
  Places project;
  Places user;
  ServerForm server_form = ServerForm::command_and_args;
  Json server_extras;
  HookForm hook_form = HookForm::grouped;
  Json hook_file_extras;
  std::vector<HookSpec> hooks;
  std::string_view permission;       // For permissions.allow, in the hooks' file.
  std::string_view imports;          // How its rules file takes in AGENTS.md, if it can.
  std::string_view launch_variable;  // Names the folder that it was started in.
  Dialect dialect;
  std::string_view to_approve;
};

const std::vector<Client>& client_table();
// Null for an unknown name.
const Client* client_named(std::string_view name);
std::string client_names();

}  // namespace worklog
