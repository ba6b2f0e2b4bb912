#include <algorithm>

#include "schema/tools.hpp"
#include "src/base/support/error.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/writes/commands/commands.hpp"

namespace worklog::commands {
namespace {

std::string whole_entry_id(const Situation& situation, std::string_view given) {
  if (find_entry(situation.state, given) == kNone) {
    const EventRef elsewhere = find_entry(situation.journal, given);
    if (elsewhere != kNone) return situation.journal.events().id_of(elsewhere);
  }
  return situation.state.events().id_of(resolve_entry(situation.state, given));
}

Json resolved(const Situation& situation, ArgumentType type, const Json& value) {
  const State& state = situation.state;
  if (type == ArgumentType::entry) return whole_entry_id(situation, value.text());
  if (type == ArgumentType::task) return state.task_id(resolve_task(state, value.text()));
  std::vector<std::string_view> ids;
  for (const Json& item : value.items()) {
    const std::string_view id = state.task_id(resolve_task(state, item.text()));
    if (std::ranges::count(ids, id) == 0) ids.push_back(id);
  }
  return Json::array_of(ids);
}

}  // namespace

void resolve_ids(const Situation& situation, Draft& draft) {
  for (const ArgumentSpec& argument : spec_of(draft.tool).arguments) {
    const Json& value = draft.fields[argument.name];
    const bool holds_ids = argument.type == ArgumentType::task || argument.type == ArgumentType::tasks ||
                           argument.type == ArgumentType::entry;
    if (!holds_ids || value.texts().empty()) continue;
    try {
      draft.fields.set(argument.name, resolved(situation, argument.type, value));
    } catch (const Error& error) {
      throw Error("`{}`: {}", argument.name, error.what());
    }
  }
}

}  // namespace worklog::commands
