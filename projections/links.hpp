#pragma once

#include <optional>
#include <vector>

#include "projections/state.hpp"

namespace worklog {

// A linked path, with the hash that its content is compared with.
struct Link {
  Symbol path = kNone;
  std::optional<std::uint64_t> hash;
};

// Every file linked on the task or its entries, in the order first linked.
std::vector<Link> task_links(const State& state, TaskRef task);

// The entry's own files, after later link_files calls on it or on its task.
std::vector<Link> entry_links(const State& state, EventRef entry);

}  // namespace worklog
