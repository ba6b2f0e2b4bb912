#pragma once

#include "src/reads/report/report.hpp"
#include "src/service/request.hpp"

namespace worklog {

Report read_report(const Request& request);

// The page for `worklog report --html`, from activity_report's arguments.
std::string report_page(const Request& request);

}  // namespace worklog
