#pragma once

#include <vector>

#include "projections/state.hpp"

namespace worklog {

// A link that is in force, by the event that last took it. Viewer::link() reads the Link from there.
struct HeldLink {
  EventRef event = kNone;
  std::uint32_t place = 0;  // Among that event's links.
  Symbol path = kNone;
  Symbol identity = kNone;
  bool has_hash = false;
  bool is_automatic = false;
};

// Every link on the task or its entries, in the order first linked.
std::vector<HeldLink> task_links(const State& state, TaskRef task);

// The entry's own links, after later link_files calls on it or on its task.
std::vector<HeldLink> entry_links(const State& state, EventRef entry);

// Those of whichever whole id is given; none if this log lacks it.
std::vector<HeldLink> links_of(const State& state, std::string_view task_id, std::string_view entry_id);

}  // namespace worklog
