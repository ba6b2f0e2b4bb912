#include "src/reads/queries/task_names.hpp"

#include <fmt/core.h>

#include <span>

#include "src/base/support/text.hpp"

namespace worklog {

std::vector<std::string> task_ids(const State& state, const std::vector<TaskRef>& tasks) {
  std::vector<std::string> ids;
  ids.reserve(tasks.size());
  for (const TaskRef task : tasks) ids.emplace_back(state.task_id(task));
  return ids;
}

std::string id_list(const std::vector<std::string>& ids, std::size_t most) {
  if (ids.size() <= most) return join(ids, ", ");
  return fmt::format("{} and {} more", join(std::span(ids).first(most), ", "), ids.size() - most);
}

std::string task_list(const State& state, const std::vector<TaskRef>& tasks, std::size_t most) {
  return id_list(task_ids(state, tasks), most);
}

std::string task_path(const State& state, const std::vector<TaskRef>& tasks, std::size_t most) {
  const std::vector<std::string> ids = task_ids(state, tasks);
  if (ids.size() <= most) return join(ids, " -> ");
  return fmt::format("{} -> ({} more) -> {}", join(std::span(ids).first(most - 1), " -> "), ids.size() - most,
                     ids.back());
}

}  // namespace worklog
