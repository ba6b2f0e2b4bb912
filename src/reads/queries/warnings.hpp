#pragma once

#include <string>
#include <vector>

#include "src/store/log/event_log.hpp"

namespace worklog {

// "FILE line 8: CAUSE", with the file named from `root`.
std::string describe(const Problem& problem, std::string_view root);

// A few lines that cover every skipped line of the log: by file, line and cause, and past that by count.
std::vector<std::string> log_warnings(const EventLog& log, std::string_view root);

std::vector<std::string> cycle_warnings(const State& state);

// An event dated more than this ahead comes from a wrong clock. A wrong time zone stays below it.
inline constexpr Millis kMostAhead = kDay;
std::vector<std::string> date_warnings(const State& state, Millis now);

}  // namespace worklog
