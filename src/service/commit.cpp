#include "src/service/commit.hpp"

#include "src/base/support/quote.hpp"
#include "src/store/log/append.hpp"

namespace worklog {
namespace {

struct Stored {
  Decision decision;
  std::string lines;
};

Envelope envelope_for(const Commit& target) {
  Envelope envelope{.model = target.caller.model, .session = target.caller.session};
  if (target.repository == nullptr) return envelope;
  Git::Head head = target.repository->git.head();
  envelope.branch = std::move(head.branch);
  envelope.commit = std::move(head.commit);
  envelope.author = target.repository->git.author();
  return envelope;
}

Stored store(const Commit& target, const std::function<Decision(Transaction&)>& decide) {
  Repository* const repository = target.repository;
  Ledger& ledger = repository != nullptr ? repository->ledger : target.workspace.user();
  // All that is slow comes before the lock: git's answers, and the first replay.
  Envelope envelope = envelope_for(target);
  if (ledger.log.is_empty()) ledger.log.catch_up();

  const platform::File lock = ledger.folder.lock();
  ledger.log.catch_up();
  Transaction transaction(ledger.log, std::move(envelope), target.workspace.now());
  Stored stored{.decision = decide(transaction), .lines = transaction.take_lines()};
  if (stored.lines.empty()) return stored;
  if (repository == nullptr) {
    append_lines(target.workspace.disk(), ledger.folder, ledger.folder.main_file(), stored.lines,
                 platform::Durability::synced);
  } else {
    repository->append(stored.lines, transaction.now());
    repository->journal.copy(stored.lines);
  }
  return stored;
}

}  // namespace

std::optional<Forwarder> forwarder_for(const Workspace& workspace, Repository& repository) {
  const Settings& settings = workspace.settings();
  if (settings.receiver_url.empty()) return std::nullopt;
  return Forwarder(repository.ledger.folder, repository.git, {settings.receiver_url, settings.api_key});
}

Reply commit(const Commit& target, const std::function<Decision(Transaction&)>& decide) {
  auto [decision, lines] = store(target, decide);
  if (target.repository == nullptr || lines.empty()) return {.text = std::move(decision.reply)};

  target.workspace.remember(*target.repository);
  try {
    for (const Decision::Afterword& afterword : decision.afterwords)
      decision.reply += afterword(target.repository->view());
  } catch (const std::exception& error) {
    // The events are stored, and an error would have the caller write them again.
    decision.reply +=
        fmt::format("\nIt is stored, but the rest of this reply failed: {}", one_line(error.what(), 120));
  }
  std::optional<Forwarder> forwarder = forwarder_for(target.workspace, *target.repository);
  if (forwarder && target.forwarded) return forwarder->forward(*target.forwarded, lines, decision.reply);
  return {.text = std::move(decision.reply)};
}

}  // namespace worklog
