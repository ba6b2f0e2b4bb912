#pragma once

#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"
#include "src/reads/search/search_index.hpp"

namespace worklog {

struct Hit {
  EntryView entry;  // A task is an entry of kind `none`.
  std::string snippet;
  std::string repo;
  Status status = Status::none;  // Of a task.
};

struct Hits {
  std::vector<Hit> hits;
  bool has_more = false;
  std::vector<std::string> warnings;
};

Hit describe_hit(Analyzer& analyzer, const Viewer& viewer, Subject subject, const Query& query);

void fit(Hits& found, Millis now);
std::string to_text(const Hits& found, Millis now);
Json to_json(const Hits& found);

}  // namespace worklog
