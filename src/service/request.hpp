#pragma once

#include <string>

#include "src/service/call.hpp"
#include "src/writes/commands/draft.hpp"

namespace worklog {

// One call, with its arguments decoded.
struct Request {
  Workspace& workspace;
  Repository& repository;
  Tool tool;
  Json arguments;
  Caller caller;
  std::string working_folder;
  Millis now = 0;
};

using Command = std::string (*)(const Situation&, Draft&);

// Locks, catches up, lets the command decide, stamps, appends and forwards.
Reply perform_write(const Request& request, Command command);

// One handler for each read tool.
namespace reads {

std::string get_context(const Request& request);
std::string session_status(const Request& request);
std::string get_task(const Request& request);
std::string get_entry(const Request& request);
std::string list_tasks(const Request& request);
std::string get_file_context(const Request& request);
std::string search(const Request& request);
std::string activity_report(const Request& request);

}  // namespace reads

// The page for `worklog report --html`, from activity_report's arguments.
std::string report_page(const Request& request);

}  // namespace worklog
