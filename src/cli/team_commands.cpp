#include "src/cli/commands.hpp"
#include "src/cli/output.hpp"
#include "src/forward/forwarder.hpp"
#include "src/import/beads.hpp"
#include "src/support/quote.hpp"
#include "src/team/repair.hpp"
#include "src/team/review.hpp"
#include "src/team/verify.hpp"

namespace worklog::cli {

int review(const Invocation& invocation) {
  Repository& repository = invocation.workspace.repository();
  return print_plain(review_markdown(repository.view(), repository.git, invocation.options.value("base"))), 0;
}

int verify(const Invocation& invocation) {
  Repository& repository = invocation.workspace.repository();
  const auto base =
      invocation.options.has("base") ? std::optional(invocation.options.value("base")) : std::nullopt;
  const Verification result = verify_log(repository.view().log(), repository.git, base);
  print(result.text);
  return result.findings > 0 ? 1 : 0;
}

int repair(const Invocation& invocation) { return print(repair_log(invocation.workspace.repository())), 0; }

int recover(const Invocation& invocation) {
  const std::size_t count =
      recover_from_journal(invocation.workspace.repository(), invocation.workspace.now());
  print(count == 0 ? "Nothing to recover: this log has all that the journal holds for this branch."
                   : fmt::format("Recovered {} from the journal.", counted(count, "event")));
  return 0;
}

int import_issues(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.options.words;
  if (words[0] != "beads")
    throw UsageError("import knows the tracker beads, and not {}", in_quotes(words[0], 60));
  Repository& repository = invocation.workspace.repository();
  const BeadsFile file = read_beads(words[1]);
  const platform::File lock = repository.ledger.folder.lock();
  const ImportPlan plan = plan_import(file, repository.view().state());
  if (!plan.lines.empty()) {
    repository.append(plan.lines, invocation.workspace.now());
    invocation.workspace.remember(repository);
  }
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

}  // namespace worklog::cli
