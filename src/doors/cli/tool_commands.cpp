#include <algorithm>
#include <span>

#include "schema/tools.hpp"
#include "src/base/json/parse.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/quote.hpp"
#include "src/doors/cli/commands.hpp"
#include "src/doors/cli/output.hpp"
#include "src/doors/mcp/catalog.hpp"
#include "src/doors/mcp/server.hpp"
#include "src/doors/tools/call_tool.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/queries/session.hpp"
#include "src/reads/queries/warnings.hpp"
#include "src/reads/render/event_text.hpp"
#include "src/service/report.hpp"
#include "src/writes/arguments/arguments.hpp"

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
  // One command may stand for several tools, and not every option suits each.
  for (const OptionSpec& option : invocation.command.options) {
    if (!option.argument.empty() && invocation.options.has(option.name) &&
        spec_of(tool).argument(option.argument) == nullptr)
      throw UsageError("{} {} does not take --{}", invocation.command.name, invocation.options.words.at(0),
                       option.name);
  }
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
  const std::string page =
      report_page(open_request(invocation.workspace, Tool::activity_report, arguments, {}));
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

}  // namespace

std::vector<Subcommand> tool_commands() {
  const OptionSpec json{"json", "", "print JSON"};
  const OptionSpec offset{"offset", "N", "skip this many", "offset"};
  const OptionSpec limit{"limit", "N", "show at most this many", "limit"};
  const OptionSpec all_repos{"all-repos", "", "include your other repositories", "allRepos"};
  const OptionSpec file{"file", "PATH", "link a file or URL", "files", true};
  return {
      {"brief",
       "",
       "Print the briefing that an agent gets",
       R"(brief --focus "webhook retries")",
       0,
       0,
       brief,
       {{"focus", "TEXT", "bring up what matches this", "focus"},
        {"max-bytes", "N", "1000 to 40000", "maxBytes"},
        json}},
      {"status", "", "Say what this session, or the latest, still owes", "status", 0, 0, status, {json}},
      {"tasks",
       "",
       "List tasks",
       "tasks --status ready",
       0,
       0,
       tasks,
       {{"status", "STATUS", "open (the default), ready, all, or a status", "status"},
        {"label", "LABEL", "only those with this label", "label"},
        limit,
        offset,
        json}},
      {"show",
       "ID",
       "Show a task or an entry",
       "show t-7k3f",
       1,
       1,
       show,
       {{"offset", "N", "skip a task's entries, or an entry's bytes", "offset"},
        {"repo", "DIR", "another of your repositories", "repo"},
        json}},
      {"why",
       "PATH",
       "Show what is recorded about a file or folder",
       "why src/fetch.ts",
       1,
       1,
       why,
       {offset, json}},
      {"search",
       "WORD...",
       "Search tasks and entries",
       "search webhook retries --kind dead_end",
       1,
       kAnyNumber,
       search,
       {{"kind", "KIND", "only this kind, such as task or dead_end", "kinds", true}, limit, all_repos, json}},
      {"report",
       "[PERIOD]",
       "Report on a period's activity",
       "report --period last_week --html week.html",
       0,
       1,
       report,
       {{"period", "PERIOD", "today, yesterday, week (the default), last_week, month or all", "period"},
        {"from", "DATE", "a local date or an instant", "from"},
        {"to", "DATE", "the same; a date counts whole", "to"},
        {"author", "NAME", "only this git user.name", "author"},
        all_repos,
        {"html", "FILE", "write a self-contained page"},
        json}},
      {"log",
       "",
       "Print the latest events",
       "log --limit 50",
       0,
       0,
       log,
       {{"limit", "N", "how many (20 by default)"}, {"all", "", "include the receipts of reads"}, json}},
      {"task",
       "add TITLE | start|block|done|drop ID [SUMMARY]",
       "Add a task, or change its status",
       R"(task done t-7k3f "Shipped behind a flag")",
       2,
       kAnyNumber,
       task,
       {{"body", "TEXT", "add: why, and what done means", "body"},
        {"priority", "LEVEL", "add: high, normal or low", "priority"},
        {"label", "LABEL", "add: a label", "labels", true},
        {"needs", "ID", "add: a task to finish first", "needs", true},
        {"parent", "ID", "add: the task that it is part of", "parent"},
        {"summary", "TEXT", "the outcome, or what blocks it", "summary"},
        file}},
      {"note",
       "TEXT",
       "Record a note, dead end, question, handoff, rule or decision",
       R"(note --kind dead_end --task t-7k3f "Pooling sockets in src/net.c leaked them")",
       1,
       kAnyNumber,
       note,
       {{"kind", "KIND", "note (the default), dead_end, question, handoff, rule or decision", "kind"},
        {"task", "ID", "the task that it is about", "task"},
        {"title", "TEXT", "a title", "title"},
        {"answers", "ID", "the question that it closes", "answers"},
        {"supersedes", "ID", "the entry that it replaces", "supersedes"},
        {"scope", "user", "a rule for all of your repositories", "scope"},
        file}},
      {"call",
       "TOOL [JSON]",
       "Call any tool as an agent would; JSON of - is read from stdin",
       R"(call log_work '{"summary":"Shipped the parser"}')",
       0,
       2,
       call,
       {{"list", "", "print the reference page of all tools"}}},
      {"serve", "", "Serve MCP on stdin and stdout", "serve --root ~/src/shop", 0, 0, serve, {}},
  };
}

}  // namespace worklog::cli
