#include "src/doors/cli/commands.hpp"

namespace worklog::cli {

const std::vector<Subcommand>& command_table() {
  static const std::vector<Subcommand> table = [] {
    std::vector<Subcommand> all;
    for (const auto group : {agent_commands, tool_commands, team_commands, exchange_commands}) {
      for (Subcommand& command : group()) all.push_back(std::move(command));
    }
    return all;
  }();
  return table;
}

}  // namespace worklog::cli
