#include "src/reads/queries/file_context.hpp"

#include <algorithm>

#include "src/base/support/text.hpp"
#include "src/reads/queries/task_order.hpp"

namespace worklog {
namespace {

constexpr std::size_t kMostTasks = 20;

bool is_within(std::string_view stored, std::string_view wanted, Paths& paths) {
  if (is_url(stored) || is_url(wanted)) return stored == wanted;
  // Other programs store paths as they were typed.
  const bool is_folded =
      !contains(stored, "\\") && !contains(stored, "./") && !contains(stored, ":") && stored[0] != '/';
  const std::string folded = is_folded ? std::string(stored) : paths.fold(stored);
  return wanted == "." ? is_in_repository(folded) : path_below(wanted, folded).has_value();
}

template <class Ref>
void sort_unique(std::vector<Ref>& rows) {
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
}

}  // namespace

Linked linked_to(const State& state, Paths& paths, std::string_view folded_path) {
  const EventIndex& events = state.events();
  std::vector<bool> is_wanted(events.paths().size());
  Linked linked;
  for (Symbol path{0}; path < state.files().size(); ++path) {
    is_wanted[path] = state.files().path_of(path) != kNone &&
                      is_within(events.paths()[state.files().path_of(path)], folded_path, paths);
    if (!is_wanted[path]) continue;
    for (const EventRef ref : state.files().linked_by(path)) {
      if (events[ref].task != kNone) linked.tasks.push_back(events[ref].task);
      if (const EventRef entry = events[ref].is_entry() ? ref : state.entry_of(ref); entry != kNone)
        linked.entries.push_back(entry);
    }
  }
  sort_unique(linked.tasks);
  sort_unique(linked.entries);

  // Once linked is not still linked.
  const auto has_wanted = [&](const std::vector<HeldLink>& links) {
    return std::ranges::any_of(links, [&](const HeldLink& link) { return is_wanted[link.identity]; });
  };
  std::erase_if(linked.tasks, [&](TaskRef task) { return !has_wanted(task_links(state, task)); });
  std::erase_if(linked.entries, [&](EventRef entry) {
    return state.is_retracted(entry) || !has_wanted(entry_links(state, entry));
  });

  events.sort(linked.entries);
  std::ranges::reverse(linked.entries);
  std::ranges::stable_partition(linked.entries, [&](EventRef entry) {
    return events[entry].kind == Kind::dead_end || events[entry].kind == Kind::decision;
  });
  return linked;
}

FileContext file_context(const Viewer& viewer, Paths& paths, const std::string& folded_path,
                         std::size_t offset) {
  Linked linked = linked_to(viewer.state(), paths, folded_path);
  FileContext context{
      .path = folded_path, .total_tasks = linked.tasks.size(), .page = viewer.page(linked.entries, offset)};
  keep_foremost(viewer.state(), linked.tasks, kMostTasks);
  Nesting nesting;
  for (const TaskRef task : linked.tasks) nesting.place(context.tasks.emplace_back(viewer.task(task)));
  return context;
}

}  // namespace worklog
