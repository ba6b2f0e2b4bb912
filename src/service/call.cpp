#include "src/service/call.hpp"

#include <variant>

#include "src/service/request.hpp"
#include "src/writes/arguments/arguments.hpp"
#include "src/writes/commands/commands.hpp"
#include "src/writes/commands/stamp.hpp"

namespace worklog {
namespace {

using Read = std::string (*)(const Request&);
using Handler = std::variant<Command, Read>;

Handler handler_for(Tool tool) {
  switch (tool) {
    case Tool::create_task: return commands::create_task;
    case Tool::edit_task: return commands::edit_task;
    case Tool::update_progress: return commands::update_progress;
    case Tool::log_entry: return commands::log_entry;
    case Tool::record_decision: return commands::record_decision;
    case Tool::log_work: return commands::log_work;
    case Tool::report_test_run: return commands::report_test_run;
    case Tool::link_pr: return commands::link_pr;
    case Tool::sync_doc: return commands::sync_doc;
    case Tool::link_files: return commands::link_files;
    case Tool::retract: return commands::retract;
    case Tool::get_context: return reads::get_context;
    case Tool::session_status: return reads::session_status;
    case Tool::get_task: return reads::get_task;
    case Tool::get_entry: return reads::get_entry;
    case Tool::list_tasks: return reads::list_tasks;
    case Tool::get_file_context: return reads::get_file_context;
    case Tool::search: return reads::search;
    case Tool::activity_report: return reads::activity_report;
    case Tool::unknown: break;
  }
  throw Error("there is no such tool");
}

std::string first_given(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (!trim(name).empty()) return std::string(first_characters(name, 200));
  }
  return {};
}

std::string perform_read(const Request& request, Read read) {
  const bool leaves_receipt = request.caller.leaves_receipt && request.workspace.settings().records_reads;
  if (leaves_receipt) {
    request.repository.git.anticipate_layout();
    request.repository.receipts.anticipate();
  }
  std::string text;
  try {
    text = read(request);
  } catch (const LogReplaced&) {
    text = read(request);
  }
  if (leaves_receipt) {
    const Draft receipt{.tool = request.tool, .fields = {}, .id = random_event_id()};
    request.repository.receipts.record(event_line(receipt, request.now, {.session = request.caller.session}));
  }
  return text;
}

Reply perform(Workspace& workspace, Tool tool, const Json& given, const Caller& caller) {
  const Handler handler = handler_for(tool);
  const std::string folder(given["_cwd"].text());
  Repository& repository = workspace.repository(folder);
  const bool is_in_root = path_below(repository.root, normalize_path(folder)).has_value();
  const Request request{
      .workspace = workspace,
      .repository = repository,
      .tool = tool,
      .arguments = decode_arguments(spec_of(tool), given),
      .caller = {.session =
                     first_given({given["_session"].text(), caller.session, workspace.default_session()}),
                 .model = first_given({given["_model"].text(), caller.model}),
                 .leaves_receipt = caller.leaves_receipt,
                 .is_anonymous = caller.is_anonymous && !given.has("_session")},
      .working_folder = is_in_root ? normalize_path(folder) : workspace.settings().working_folder,
      .now = workspace.now()};
  if (const auto* command = std::get_if<Command>(&handler)) return perform_write(request, *command);
  return {.text = perform_read(request, std::get<Read>(handler))};
}

}  // namespace

Reply call_tool(Workspace& workspace, Tool tool, const Json& arguments, const Caller& caller) {
  Reply reply;
  try {
    reply = arguments.is_object() ? perform(workspace, tool, arguments, caller)
                                  : perform(workspace, tool, arguments_object(arguments), caller);
  } catch (const std::bad_alloc&) {
    reply = {.text = "worklog ran out of memory", .is_error = true};
  } catch (const std::exception& error) {
    reply = {.text = error.what(), .is_error = true};
  }
  workspace.rest();
  if (reply.text.ends_with('\n')) reply.text.pop_back();
  return reply;
}

}  // namespace worklog
