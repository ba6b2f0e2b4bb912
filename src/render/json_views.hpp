#pragma once

#include "src/json/json.hpp"
#include "src/queries/file_context.hpp"
#include "src/queries/session.hpp"
#include "src/queries/tasks.hpp"

// Every field written here is a promise to users' programs.
namespace worklog {

Json to_json(const FileView& file);
Json to_json(const TaskView& task);
Json to_json(const EntryView& entry);
Json to_json(const TaskList& list);
Json to_json(const TaskDetail& detail);
Json to_json(const FileContext& context);
Json to_json(const SessionStatus& status, Millis now);

template <class View>
Json to_json(const std::vector<View>& views) {
  return Json::array_of(views, [](const View& view) { return to_json(view); });
}

}  // namespace worklog
