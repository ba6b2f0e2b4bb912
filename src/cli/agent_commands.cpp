#include <algorithm>

#include "src/agents/doctor.hpp"
#include "src/agents/hook.hpp"
#include "src/agents/install.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/output.hpp"
#include "src/json/parse.hpp"
#include "src/platform/system.hpp"
#include "src/support/quote.hpp"

namespace worklog::cli {
namespace {

std::vector<const Client*> named_clients(const Options& options) {
  const std::vector<std::string> names = options.values("client");
  for (const std::string& name : names) {
    if (client_named(name) != nullptr) continue;
    throw UsageError("--client takes one of {}, and not {}", client_names(), in_quotes(name, 60));
  }
  std::vector<const Client*> clients;
  for (const Client& client : client_table()) {
    if (std::ranges::count(names, client.name) > 0) clients.push_back(&client);
  }
  return clients;
}

InstallOptions install_options(const Options& options) {
  if (options.has("user") && options.has("segments"))
    throw UsageError("--segments is a choice for one repository, so it does not go with --user");
  return {.clients = named_clients(options),
          .command = options.value("command"),
          .for_user = options.has("user"),
          .is_dry_run = options.has("dry-run"),
          .with_segments = options.has("segments")};
}

int finish(const Outcome& outcome) {
  print(outcome.text);
  return outcome.has_failed ? 1 : 0;
}

}  // namespace

int init(const Invocation& invocation) {
  return finish(install(invocation.workspace, install_options(invocation.options)));
}

int uninstall(const Invocation& invocation) {
  return finish(worklog::uninstall(invocation.workspace, install_options(invocation.options)));
}

int doctor(const Invocation& invocation) {
  return finish(examine(invocation.workspace, named_clients(invocation.options)));
}

int hook(const Invocation& invocation) {
  const std::vector<const Client*> clients = named_clients(invocation.options);
  if (platform::is_terminal(platform::Stream::input))
    throw UsageError("hook reads a client's event from stdin");
  const ParsedJson payload = parse_json(read_all_input());
  if (!payload.problem.empty()) throw Error("the hook's input is {}", payload.problem);
  const Json answer =
      answer_hook(invocation.workspace.settings(),
                  clients.empty() ? *client_named("claude") : *clients.front(), payload.value);
  if (!answer.is_null()) print_plain(answer.dump());
  return 0;
}

}  // namespace worklog::cli
