#include "src/service/drafting.hpp"

#include <algorithm>

#include "src/reads/queries/resolve.hpp"
#include "src/service/linking.hpp"

namespace worklog {
namespace {

class Drafter {
 public:
  Drafter(const Request& request, const Viewer& viewer, bool is_users_own)
      : request_(request), viewer_(viewer), is_users_own_(is_users_own) {}

  WriteCall draft(Arguments arguments) {
    const Json steps = arguments["tasks"];
    arguments.erase("tasks");
    call_.draft = draft_of(spec_of(request_.tool), std::move(arguments));
    for (const Json& step : steps.items()) {
      try {
        call_.steps.push_back(draft_of(step_spec(), Arguments(step)));
      } catch (const Error& error) {
        throw Error("step {}: {}", call_.steps.size() + 1, error.what());
      }
    }
    return std::move(call_);
  }

 private:
  // An entry, and the log that has it.
  struct Named {
    Viewer viewer;
    EventRef entry;

    const EventHeader& header() const { return viewer.state().events()[entry]; }
  };

  // A reset may have left an entry in the journal alone, and it can still be retracted or superseded.
  Named entry_named(std::string_view given) const {
    if (!is_users_own_ && find_entry(viewer_.state(), given) == kNone) {
      const Viewer journal = viewer_.of(request_.repository.journal.log_as_it_was(), Origin::journal);
      if (const EventRef entry = find_entry(journal.state(), given); entry != kNone) return {journal, entry};
    }
    return {viewer_, resolve_entry(viewer_.state(), given)};
  }

  std::string whole_id(ArgumentType type, const std::string& given) const {
    if (type == ArgumentType::entry) {
      const Named named = entry_named(given);
      return named.viewer.state().events().id_of(named.entry);
    }
    if (type == ArgumentType::step_needs && is_step_number(given)) return given;
    return std::string(viewer_.state().task_id(resolve_task(viewer_.state(), given)));
  }

  void resolve_ids(const ToolSpec& tool, Arguments& arguments) const {
    for (const ArgumentSpec& argument : tool.arguments) {
      if (!argument.holds_ids()) continue;
      std::vector<std::string> ids;
      try {
        for (const std::string& given : arguments.json()[argument.name].texts()) {
          if (std::string id = whole_id(argument.type, given); std::ranges::count(ids, id) == 0)
            ids.push_back(std::move(id));
        }
      } catch (const Error& error) {
        throw Error("`{}`: {}", argument.name, error.what());
      }
      if (!ids.empty()) arguments.set(argument, argument.is_list() ? Json::array_of(ids) : Json(ids.front()));
    }
  }

  // An answer or a successor belongs where the entry that it follows does.
  void follow(const Named& earlier, Draft& draft) const {
    const std::string_view task = earlier.viewer.state().task_id(earlier.header().task);
    if (!draft.arguments.has("task") && viewer_.state().knows_task(viewer_.state().events().find_task(task)))
      draft.arguments.set("task", task);
  }

  Draft draft_of(const ToolSpec& tool, Arguments arguments) {
    resolve_ids(tool, arguments);
    Draft draft{.tool = tool.tool, .arguments = std::move(arguments)};
    std::vector<Link> inherited;
    if (draft.arguments.has("answers")) {
      const Named question = entry_named(draft.arguments.text("answers"));
      if (question.header().kind != Kind::question) {
        throw Error("`answers` takes a question's id, and {} is a {} entry; to replace it, use `supersedes`",
                    short_id(draft.arguments.text("answers")), name_of(question.header().kind));
      }
      follow(question, draft);
    }
    if (draft.arguments.has("supersedes")) {
      const Named old = entry_named(draft.arguments.text("supersedes"));
      follow(old, draft);
      if (!draft.arguments.has("files"))
        inherited = old.viewer.links(entry_links(old.viewer.state(), old.entry));
    }
    if (tool.argument("files") != nullptr)
      add_links({viewer_, request_.working_folder, is_users_own_}, tool, inherited, draft, call_);
    if (tool.meaning.has_tree) draft.tree = request_.repository.working_tree().value_or("");
    return draft;
  }

  const Request& request_;
  const Viewer& viewer_;
  bool is_users_own_;
  WriteCall call_;
};

}  // namespace

WriteCall draft_call(const Request& request, Arguments arguments, const Viewer& viewer, bool is_users_own) {
  return Drafter(request, viewer, is_users_own).draft(std::move(arguments));
}

}  // namespace worklog
