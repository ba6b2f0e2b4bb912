#pragma once

#include "src/reads/report/report.hpp"
#include "src/service/request.hpp"

namespace worklog {

// From activity_report's arguments. The default sizes are more than one text result has room for.
Report read_report(const Request& request, ReportSizes most = {.tasks = 150, .stand_up = 100});

}  // namespace worklog
