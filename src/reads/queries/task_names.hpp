#pragma once

#include <string>
#include <vector>

#include "projections/state.hpp"

namespace worklog {

// "t-a, t-b and 3 more".
std::string id_list(const std::vector<std::string>& ids, std::size_t most = 5);
std::string task_list(const State& state, const std::vector<TaskRef>& tasks, std::size_t most = 5);

// "t-a -> t-b -> t-a", with the middle of a long one counted.
std::string task_path(const State& state, const std::vector<TaskRef>& tasks, std::size_t most = 30);

std::vector<std::string> task_ids(const State& state, const std::vector<TaskRef>& tasks);

}  // namespace worklog
