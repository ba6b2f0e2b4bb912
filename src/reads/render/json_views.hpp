#pragma once

#include "src/base/json/json.hpp"
#include "src/reads/queries/file_context.hpp"
#include "src/reads/queries/session.hpp"
#include "src/reads/queries/tasks.hpp"

// Every field written here is a promise to users' programs.
namespace worklog {

Json to_json(const FileView& file);
Json to_json(const TaskView& task);
Json to_json(const EntryView& entry);
Json to_json(const EntryPart& part);
Json to_json(const TaskList& list);
Json to_json(const TaskDetail& detail);
Json to_json(const FileContext& context);
Json to_json(const SessionStatus& status, Millis now);

template <class View>
Json to_json(const std::vector<View>& views) {
  return Json::array_of(views, [](const View& view) { return to_json(view); });
}

}  // namespace worklog
