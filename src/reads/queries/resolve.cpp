#include "src/reads/queries/resolve.hpp"

#include <algorithm>

#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

constexpr std::size_t kShortestPrefix = 4;

template <class Ref, class IdOf>
Ref only_match(const std::vector<Ref>& matches, std::string_view given, IdOf id_of) {
  if (matches.size() <= 1) return matches.empty() ? kNone : matches.front();
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < std::min<std::size_t>(matches.size(), 5); ++i)
    ids.push_back(one_line(id_of(matches[i]), 64));
  throw Error("{} is ambiguous: it begins {} ids, such as {}", in_quotes(given, 64), matches.size(),
              join(ids, ", "));
}

}  // namespace

bool looks_like_task_id(std::string_view given) { return ascii_lower(trim(given)).starts_with("t-"); }

TaskRef find_task(const State& state, std::string_view given) {
  if (const TaskRef whole = state.events().find_task(trim(given)); state.knows_task(whole)) return whole;
  const std::string prefix = (looks_like_task_id(given) ? "" : "t-") + ascii_lower(trim(given));
  if (prefix.size() < 2 + kShortestPrefix) {
    throw Error("{} is too short for a task id: give at least four characters after t-", in_quotes(given));
  }
  std::vector<TaskRef> matches;
  for (TaskRef task{0}; task < state.tasks().size(); ++task) {
    if (state.task_id(task).starts_with(prefix) && state.knows_task(task)) matches.push_back(task);
  }
  return only_match(matches, given, [&](TaskRef task) { return state.task_id(task); });
}

EventRef find_entry(const State& state, std::string_view given) {
  const EventIndex& events = state.events();
  given = trim(given);
  if (const EventRef whole = events.find(given); whole != kNone && events[whole].is_entry()) return whole;
  if (given.size() < kShortestPrefix) {
    throw Error("{} is too short for an entry id: give at least four characters", in_quotes(given));
  }
  std::vector<EventRef> matches = events.entries_with_prefix(given);
  if (matches.empty() && given != ascii_lower(given))
    matches = events.entries_with_prefix(ascii_lower(given));
  return only_match(matches, given, [&](EventRef entry) { return events.id_of(entry); });
}

TaskRef resolve_task(const State& state, std::string_view given) {
  const TaskRef task = find_task(state, given);
  if (task == kNone) throw Error("no task has the id {}; list_tasks shows the ids", in_quotes(given, 64));
  return task;
}

EventRef resolve_entry(const State& state, std::string_view given) {
  const EventRef entry = find_entry(state, given);
  if (entry != kNone) return entry;
  if (looks_like_task_id(given))
    throw Error("{} is a task's id, where an entry's is needed", in_quotes(given, 64));
  throw Error("no entry has the id {}; get_task and search show the ids", in_quotes(given, 64));
}

std::string short_id(std::string_view id) {
  if (parse_uuid(id)) return std::string(id.substr(0, 8));
  const bool is_plain =
      std::ranges::all_of(id, [](char c) { return is_ascii_alnum(c) || is_one_of(c, "-_."); });
  return is_plain ? std::string(id.substr(0, 40)) : in_quotes(id, 40);
}

}  // namespace worklog
