#include <algorithm>
#include <span>

#include "schema/tools.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/output.hpp"
#include "src/commands/arguments.hpp"
#include "src/json/parse.hpp"
#include "src/mcp/catalog.hpp"
#include "src/mcp/server.hpp"
#include "src/platform/filesystem.hpp"
#include "src/platform/system.hpp"
#include "src/queries/resolve.hpp"
#include "src/queries/session.hpp"
#include "src/queries/warnings.hpp"
#include "src/render/event_text.hpp"
#include "src/service/request.hpp"
#include "src/support/quote.hpp"

namespace worklog::cli {
namespace {

// The tool's arguments that the command's options stand for.
Json arguments_from(const Invocation& invocation) {
  Json arguments = Json::object();
  for (const OptionSpec& option : invocation.command.options) {
    if (option.argument.empty() || !invocation.options.has(option.name)) continue;
    if (option.value.empty()) {
      arguments.set(option.argument, true);
    } else {
      arguments.set(option.argument, option.repeats ? Json::array_of(invocation.options.values(option.name))
                                                    : invocation.options.value(option.name));
    }
  }
  return invocation.options.has("json") ? arguments.set("format", "json") : arguments;
}

std::string words_from(const Invocation& invocation, std::size_t first) {
  return join(std::span(invocation.options.words).subspan(first), " ");
}

int run_tool(const Invocation& invocation, Tool tool, const Json& arguments, bool leaves_receipt = false) {
  const Caller caller{.leaves_receipt = leaves_receipt,
                      .is_anonymous = invocation.workspace.settings().session.empty()};
  const Reply reply = call_tool(invocation.workspace, tool, arguments, caller);
  if (reply.is_error) {
    print_error(reply.text);
  } else {
    print(reply.text);
  }
  return reply.is_error ? 1 : 0;
}

}  // namespace

int serve(const Invocation& invocation) {
  mcp::serve(invocation.workspace, platform::read_input,
             [](std::string_view line) { return platform::write_to(platform::Stream::output, line); });
  return 0;
}

int call(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.options.words;
  if (invocation.options.has("list")) return print_plain(mcp::tool_reference()), 0;
  if (words.empty()) throw UsageError("call takes TOOL [JSON]");
  const Tool tool = tool_named(words[0]);
  if (tool == Tool::unknown)
    throw UsageError("there is no tool {}, and --list names them all", in_quotes(words[0], 60));
  const std::string text = words.size() == 1 ? "{}" : words[1];
  const ParsedJson arguments = parse_json(text == "-" ? read_all_input() : text);
  if (!arguments.value.is_object()) {
    throw UsageError("the arguments are {}",
                     arguments.problem.empty() ? "not a JSON object" : arguments.problem);
  }
  return run_tool(invocation, tool, arguments.value, true);
}

int brief(const Invocation& invocation) {
  return run_tool(invocation, Tool::get_context, arguments_from(invocation));
}

int status(const Invocation& invocation) {
  Json arguments = arguments_from(invocation);
  if (invocation.workspace.settings().session.empty()) {
    arguments.set("_session", latest_session(invocation.workspace.repository().view().state()));
  }
  return run_tool(invocation, Tool::session_status, arguments);
}

int tasks(const Invocation& invocation) {
  return run_tool(invocation, Tool::list_tasks, arguments_from(invocation));
}

int show(const Invocation& invocation) {
  const std::string& id = invocation.options.words[0];
  const bool is_task = looks_like_task_id(id);
  return run_tool(invocation, is_task ? Tool::get_task : Tool::get_entry,
                  arguments_from(invocation).set(is_task ? "task" : "entry", id));
}

int why(const Invocation& invocation) {
  return run_tool(invocation, Tool::get_file_context,
                  arguments_from(invocation).set("path", invocation.options.words[0]));
}

int search(const Invocation& invocation) {
  return run_tool(invocation, Tool::search,
                  arguments_from(invocation).set("query", words_from(invocation, 0)));
}

int report(const Invocation& invocation) {
  const Json arguments = arguments_from(invocation).set_unless_empty("period", words_from(invocation, 0));
  if (!invocation.options.has("html")) return run_tool(invocation, Tool::activity_report, arguments);
  if (invocation.options.has("json")) throw UsageError("--html and --json do not go together");
  Workspace& workspace = invocation.workspace;
  const std::string page =
      report_page({.workspace = workspace,
                   .repository = workspace.repository(),
                   .tool = Tool::activity_report,
                   .arguments = decode_arguments(spec_of(Tool::activity_report), arguments),
                   .now = workspace.now()});
  const std::string file = invocation.options.value("html");
  if (file == "-") return print_plain(page), 0;
  const std::string path = platform::absolute_path(file);
  if (platform::exists(path) && !platform::is_file(path))
    throw Error("--html names {}, which is not a regular file; - is stdout", in_quotes(file));
  platform::replace_file(path, page, platform::Durability::scratch);
  return print(fmt::format("Wrote {}.", one_line(file))), 0;
}

int log(const Invocation& invocation) {
  const auto limit =
      invocation.options.has("limit") ? parse_json(invocation.options.value("limit")).value.integer() : 20;
  if (!limit || *limit < 1) throw UsageError("--limit takes a whole number from 1");
  Repository& repository = invocation.workspace.repository();
  const LatestEvents latest =
      latest_events(repository.view().log(), static_cast<std::size_t>(*limit), invocation.options.has("all"));
  print(invocation.options.has("json") ? to_json(latest).dump() : to_text(latest));
  for (const std::string& warning : log_warnings(repository.ledger.log, repository.root))
    print_error(warning);
  return 0;
}

int task(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.options.words;
  Json arguments = arguments_from(invocation);
  if (words[0] == "add")
    return run_tool(invocation, Tool::create_task, arguments.set("title", words_from(invocation, 1)));
  const Json statuses =
      Json::object({{"start", "doing"}, {"block", "blocked"}, {"done", "done"}, {"drop", "dropped"}});
  if (!statuses.has(words[0]))
    throw UsageError("task takes add, start, block, done or drop, and not {}", in_quotes(words[0], 60));
  if (words.size() > 2 && arguments.has("summary")) throw UsageError("the summary was given twice");
  arguments.set("task", words[1])
      .set("status", statuses[words[0]])
      .set_unless_empty("summary", words_from(invocation, 2));
  return run_tool(invocation, Tool::update_progress, arguments);
}

int note(const Invocation& invocation) {
  Json arguments = arguments_from(invocation).set("body", words_from(invocation, 0));
  return run_tool(invocation, Tool::log_entry,
                  arguments.has("kind") ? arguments : arguments.set("kind", "note"));
}

}  // namespace worklog::cli
