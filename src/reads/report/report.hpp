#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/reads/queries/time_rule.hpp"
#include "src/reads/queries/viewer.hpp"

namespace worklog {

struct ReportSource {
  Viewer viewer;
  const State* waiting_receipts;
  std::string repo;  // Empty unless the report spans repositories.
};

struct ReportQuery {
  Stretch window;
  std::string author;
  Millis now = 0;
  std::size_t most_tasks = 0;
  std::size_t most_highlights = 0;  // Of each kind.
};

struct ReportedTask {
  TaskView task;
  TimeSplit time;
  std::int64_t counted_seconds = 0;
  std::int64_t unattended_seconds = 0;
  bool was_opened = false;
  bool was_closed = false;
};

struct Report {
  Stretch window;
  std::string zone;
  std::string author;
  std::size_t opened = 0;
  std::size_t closed = 0;
  std::int64_t counted_seconds = 0;
  std::int64_t unattended_seconds = 0;
  std::int64_t elapsed_seconds = 0;
  std::vector<ReportedTask> tasks;  // Most time first.
  std::size_t total_tasks = 0;
  std::map<std::string, std::size_t, std::less<>> entries;
  std::map<std::string, std::size_t, std::less<>> calls;
  std::vector<Millis> write_times;
  std::vector<EntryView> highlights;  // The latest decisions and dead ends.
  std::vector<std::string> warnings;
};

Report activity_report(const std::vector<ReportSource>& sources, const ReportQuery& query);

// "3h 20m"
std::string format_duration(std::int64_t seconds);
// Why a task has unattended time.
std::string unattended_reason(const ReportedTask& task);

void fit(Report& report);
std::string to_text(const Report& report);
Json to_json(const Report& report);
std::string to_html(const Report& report, Millis now);

}  // namespace worklog
