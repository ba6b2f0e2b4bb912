#include "src/base/support/quote.hpp"
#include "src/doors/cli/commands.hpp"
#include "src/doors/cli/output.hpp"
#include "src/service/import.hpp"
#include "src/writes/forward/forwarder.hpp"

namespace worklog::cli {
namespace {

int import_issues(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.options.words;
  if (words[0] != "beads")
    throw UsageError("import knows the tracker beads, and not {}", in_quotes(words[0], 60));
  const ImportPlan plan = import_beads(invocation.workspace, read_beads(words[1]));
  print(to_text(plan));
  return plan.is_all_refused ? 1 : 0;
}

int push(const Invocation& invocation) {
  const Settings& settings = invocation.workspace.settings();
  if (settings.receiver_url.empty())
    throw Error("WORKLOG_URL is not set, so there is no receiver to push to");
  Repository& repository = invocation.workspace.repository();
  Forwarder forwarder(repository.ledger.folder, repository.git, {settings.receiver_url, settings.api_key});
  const Forwarder::Progress progress = forwarder.push();
  print(fmt::format("Sent {}; {} waiting.", counted(progress.delivered, "event"), forwarder.waiting()));
  for (const std::string& refusal : progress.refusals)
    print_error(refusal + ". It stays in the log, and will not be sent again");
  if (!progress.failure.empty())
    print_error(progress.failure + ". Run worklog push again once that is mended");
  return progress.refusals.empty() && progress.failure.empty() ? 0 : 1;
}

}  // namespace

std::vector<Subcommand> exchange_commands() {
  return {
      {"import",
       "beads FILE",
       "Bring in another tracker's issues",
       "import beads .beads/issues.jsonl",
       2,
       2,
       import_issues,
       {}},
      {"push", "", "Send the events that forwarding still holds", "push", 0, 0, push, {}},
  };
}

}  // namespace worklog::cli
