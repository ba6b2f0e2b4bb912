#pragma once

#include "src/cli/options.hpp"
#include "src/service/workspace.hpp"

namespace worklog::cli {

struct Command;

struct Invocation {
  const Command& command;
  const Options& options;
  Workspace& workspace;
};

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view example;
  std::size_t least_words = 0;
  std::size_t most_words = 0;
  int (*run)(const Invocation&) = nullptr;
  std::vector<OptionSpec> options;
};

const std::vector<Command>& command_table();

// The doors onto the tools.
int serve(const Invocation& invocation);
int call(const Invocation& invocation);
int brief(const Invocation& invocation);
int status(const Invocation& invocation);
int tasks(const Invocation& invocation);
int show(const Invocation& invocation);
int why(const Invocation& invocation);
int search(const Invocation& invocation);
int report(const Invocation& invocation);
int log(const Invocation& invocation);
int task(const Invocation& invocation);
int note(const Invocation& invocation);

// The log in a team.
int review(const Invocation& invocation);
int verify(const Invocation& invocation);
int repair(const Invocation& invocation);
int recover(const Invocation& invocation);
int import_issues(const Invocation& invocation);
int push(const Invocation& invocation);

// Agents.
int init(const Invocation& invocation);
int uninstall(const Invocation& invocation);
int doctor(const Invocation& invocation);
int hook(const Invocation& invocation);

}  // namespace worklog::cli
