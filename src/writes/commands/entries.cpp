#include "schema/limits.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/obligations.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/queries/task_names.hpp"
#include "src/writes/commands/commands.hpp"

namespace worklog::commands {
namespace {

Kind kind_of_entry(const Situation& situation, std::string_view id) {
  for (const State* state : {&situation.state, &situation.journal}) {
    if (const EventRef entry = state->events().find(id); entry != kNone) return state->events()[entry].kind;
  }
  return Kind::none;
}

std::string place_of(const Situation& situation, const Draft& draft) {
  if (draft.fields.has("task")) return fmt::format("on {}.", draft.fields["task"].text());
  if (draft.fields.has("scope")) return "for all of this user's repositories.";
  // Guessing the task could file the entry under another session's work, so the agent is only told.
  const auto in_hand =
      tasks_in_hand(situation.state, situation.state.events().sessions().find(situation.session));
  if (in_hand.empty()) return "for the repository.";
  return fmt::format(
      "for the repository, on no task. This session has {} doing; pass `task` to file an entry there.",
      task_list(situation.state, in_hand));
}

}  // namespace

std::string entry_recorded(const Situation& situation, const Draft& draft, std::string_view what) {
  std::string reply = fmt::format("{} {} recorded {}", short_id(draft.id), what, place_of(situation, draft));
  if (const std::string_view question = draft.fields["answers"].text(); !question.empty()) {
    if (const Kind kind = kind_of_entry(situation, question); kind != Kind::question) {
      throw Error("`answers` takes a question's id, and {} is a {} entry; to replace it, use `supersedes`",
                  short_id(question), name_of(kind));
    }
    reply += fmt::format(" It answers {}.", short_id(question));
  }
  if (draft.fields.has("supersedes"))
    reply += fmt::format(" It supersedes {}.", short_id(draft.fields["supersedes"].text()));
  return reply;
}

std::string log_entry(const Situation& situation, Draft& draft) {
  const std::string kind(draft.fields["kind"].text());
  if (kind != "decision") return entry_recorded(situation, draft, replace_all(kind, "_", " "));
  // Stored as record_decision would store it, so that one jq filter finds every decision.
  const std::string body(draft.fields["body"].text());
  if (!draft.fields.has("title"))
    draft.fields.set("title", first_characters(first_line(body), limits::kTitleCharacters));
  draft.tool = Tool::record_decision;
  draft.fields.set("decision", body);
  draft.fields.erase("kind");
  draft.fields.erase("body");
  return record_decision(situation, draft);
}

std::string record_decision(const Situation& situation, Draft& draft) {
  return entry_recorded(situation, draft, "decision");
}

std::string log_work(const Situation& situation, Draft& draft) {
  return entry_recorded(situation, draft, "work");
}

std::string report_test_run(const Situation& situation, Draft& draft) {
  return entry_recorded(situation, draft, "test run");
}

std::string link_pr(const Situation& situation, Draft& draft) {
  return entry_recorded(situation, draft, "pull request");
}

std::string sync_doc(const Situation& situation, Draft& draft) {
  return entry_recorded(situation, draft, "document");
}

std::string link_files(const Situation& /*situation*/, Draft& draft) {
  const Json& fields = draft.fields;
  if (fields.has("task") == fields.has("entry"))
    throw Error("link_files needs either `task` or `entry`, and not both");
  if (!fields.has("files") && !fields.has("unlink"))
    throw Error("link_files needs `files` or `unlink`, each a list of paths");
  return fmt::format(
      "{} has {} linked and {} unlinked.",
      fields.has("task") ? std::string(fields["task"].text()) : short_id(fields["entry"].text()),
      counted(fields["files"].items().size(), "file"), fields["unlink"].items().size());
}

std::string retract(const Situation& situation, Draft& draft) {
  const std::string_view id = draft.fields["entry"].text();
  if (situation.state.standing(id, Kind::none).retracted_by != kNone)
    throw Error("{} is already retracted", short_id(id));
  return fmt::format("{} retracted. Its line stays in the log, and only get_entry shows it.", short_id(id));
}

}  // namespace worklog::commands
