#include <algorithm>

#include "schema/tools.hpp"
#include "src/base/support/quote.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/service/request.hpp"
#include "src/store/code/linker.hpp"
#include "src/store/code/named_files.hpp"
#include "src/store/git/tree.hpp"
#include "src/store/log/append.hpp"
#include "src/writes/commands/commands.hpp"
#include "src/writes/commands/stamp.hpp"
#include "src/writes/forward/forwarder.hpp"
#include "src/writes/redact/redact.hpp"

namespace worklog {
namespace {

struct Written {
  std::string line;
  std::string reply;
};

std::vector<std::string> folded_paths(const Request& request, const std::vector<std::string>& given) {
  std::vector<std::string> paths;
  for (const std::string& path : given) {
    std::string folded = request.repository.paths.fold(path, request.working_folder);
    if (std::ranges::count(paths, folded) == 0) paths.push_back(std::move(folded));
  }
  return paths;
}

std::vector<std::string> prose_of(const Draft& draft) {
  std::vector<std::string> prose;
  for (const ArgumentSpec& argument : spec_of(draft.tool).arguments) {
    const ArgumentType type = argument.type;
    if (type != ArgumentType::title && type != ArgumentType::text && type != ArgumentType::texts) continue;
    if (argument.name == "labels") continue;
    for (std::string& text : draft.fields[argument.name].texts()) prose.push_back(std::move(text));
  }
  return prose;
}

// Folds and hashes the given paths, and adds those that the text names. Returns what the reply should say of
// it.
std::string link_files(const Request& request, Draft& draft, bool is_users_own) {
  if (draft.tool == Tool::retract) return {};
  Repository& repository = request.repository;
  std::vector<std::string> given = draft.fields["files"].texts();
  if (draft.fields.has("path")) given.insert(given.begin(), std::string(draft.fields["path"].text()));
  given = folded_paths(request, given);
  if (draft.fields.has("path")) draft.fields.set("path", given.front());
  if (draft.fields.has("unlink"))
    draft.fields.set("unlink", Json::array_of(folded_paths(request, draft.fields["unlink"].texts())));

  Linking linking =
      make_links(repository.tracker, {.given = given,
                                      .texts = is_users_own ? std::vector<std::string>() : prose_of(draft),
                                      .working_folder = request.working_folder});
  for (Link& link : linking.links) {
    if (const auto place = repository.paths.locate(link.path); is_users_own && place)
      link.path = repository.paths.fold_outside(*place);
  }
  if (!linking.links.empty())
    draft.fields.set("files", Json::array_of(linking.links, [](const Link& link) { return to_json(link); }));
  return linking.remarks.empty() ? "" : " " + join(linking.remarks, " ");
}

// A user's rule lives in the user's log, and so does whatever amends one.
bool is_users_own(const Request& request, Draft& draft) {
  if (draft.fields["scope"].text() == "repo") draft.fields.erase("scope");
  if (draft.fields.has("scope")) {
    if (draft.fields["kind"].text() != "rule" || draft.fields.has("task")) {
      throw Error(
          "`scope` user is for a rule that holds in every repository: it takes `kind` rule, and no `task`");
    }
    return true;
  }
  const std::string_view amended = draft.fields[draft.fields.has("entry") ? "entry" : "supersedes"].text();
  if (amended.size() < 4) return false;
  EventLog& users = request.workspace.user().log;
  users.catch_up();
  if (find_entry(users.state(), amended) == kNone ||
      find_entry(request.repository.view().state(), amended) != kNone)
    return false;
  if (!draft.fields.has("entry")) {
    throw Error(
        "`supersedes` names one of the user's own rules; replace it with `kind` rule and `scope` user");
  }
  return true;
}

Written decide(const Request& request, Command command, Draft& draft, const State& state,
               const State& journal, Envelope envelope) {
  const Situation situation{
      .state = state, .journal = journal, .session = request.caller.session, .now = request.workspace.now()};
  commands::resolve_ids(situation, draft);
  std::string reply = command(situation, draft);
  envelope.clock = clock_for(state, draft, situation.now);
  return {.line = event_line(draft, situation.now, envelope), .reply = std::move(reply)};
}

Written write_for_user(const Request& request, Command command, Draft& draft) {
  Ledger& user = request.workspace.user();
  const platform::File lock = user.folder.lock();
  user.log.catch_up();
  Written written = decide(request, command, draft, user.log.state(), {},
                           {.model = request.caller.model, .session = request.caller.session});
  append_lines(request.workspace.disk(), user.folder, user.folder.main_file(), written.line,
               platform::Durability::synced);
  return written;
}

Written write_for_repository(const Request& request, Command command, Draft& draft) {
  Repository& repository = request.repository;
  // All that is slow comes before the lock: git's answers, and the first replay.
  Git::Head head = repository.git.head();
  const Envelope envelope{std::move(head.branch), std::move(head.commit), repository.git.author(),
                          request.caller.model, request.caller.session};
  if (draft.tool == Tool::report_test_run || draft.tool == Tool::link_pr) {
    draft.fields.set_unless_empty("tree", working_tree_hash(repository.git).value_or(""));
  }
  const State no_journal;
  const bool names_entry =
      draft.fields.has("entry") || draft.fields.has("answers") || draft.fields.has("supersedes");
  const State& journal = names_entry ? repository.journal.log().state() : no_journal;
  if (repository.ledger.log.generation() == 0 && repository.ledger.log.is_empty())
    repository.ledger.log.catch_up();

  const platform::File lock = repository.ledger.folder.lock();
  Written written = decide(request, command, draft, repository.view().state(), journal, envelope);
  repository.append(written.line, request.now);
  repository.journal.copy(written.line);
  return written;
}

std::string dead_end_warnings(const Request& request, const Draft& draft) {
  Repository& repository = request.repository;
  EventLog& log = repository.ledger.log;
  const bool is_plan = draft.tool == Tool::create_task || draft.tool == Tool::record_decision;
  if (!is_plan || log.state().entries().of_kind(Kind::dead_end).empty()) return {};
  std::string lines;
  try {
    const std::string_view body = draft.fields[draft.tool == Tool::create_task ? "body" : "decision"].text();
    for (const EventRef ref : repository.dead_ends.close_to(log, request.workspace.analyzer(),
                                                            draft.fields["title"].text(), body)) {
      const EntryView dead_end = Viewer(log, repository.tracker).entry(ref);
      if (dead_end.id == draft.fields["supersedes"].text()) continue;
      lines += fmt::format("\nThis is close to dead end {}; read it with get_entry: {}",
                           short_id(dead_end.id), in_quotes(dead_end.title()));
    }
  } catch (const std::exception& error) {
    lines += fmt::format("\nDead ends were not checked: {}",
                         one_line(error.what(), 120));  // The event itself is stored.
  }
  return lines;
}

}  // namespace

Reply perform_write(const Request& request, Command command) {
  const Settings& settings = request.workspace.settings();
  Redactor redactor(settings.api_key);
  Draft draft{.tool = request.tool, .fields = redactor.clean(request.arguments), .id = random_event_id()};
  const bool for_user = is_users_own(request, draft);

  std::optional<Forwarder> forwarder;
  const Call call{.session = request.caller.is_anonymous ? "" : request.caller.session,
                  .tool = request.tool,
                  .arguments = draft.fields.dump(),
                  .at = request.now};
  if (!settings.receiver_url.empty() && !for_user) {
    forwarder.emplace(request.repository.ledger.folder, request.repository.git,
                      Receiver{settings.receiver_url, settings.api_key});
    if (auto reply = forwarder->repeat(call, request.repository.view().state())) return *reply;
  }

  std::string remarks = link_files(request, draft, for_user);
  if (redactor.count() > 0) {
    remarks += fmt::format(" {} replaced by [redacted].",
                           counted(redactor.count(), "credential was", "credentials were"));
  }
  Written written =
      for_user ? write_for_user(request, command, draft) : write_for_repository(request, command, draft);
  written.reply.insert(std::min(written.reply.find('\n'), written.reply.size()), remarks);
  if (for_user) return {.text = std::move(written.reply)};

  request.workspace.remember(request.repository);
  written.reply += dead_end_warnings(request, draft);
  return forwarder ? forwarder->forward(call, written.line, written.reply)
                   : Reply{.text = std::move(written.reply)};
}

}  // namespace worklog
