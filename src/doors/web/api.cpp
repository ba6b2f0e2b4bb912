#include "src/doors/web/api.hpp"

#include <algorithm>

#include "src/base/json/parse.hpp"
#include "src/doors/tools/call_tool.hpp"
#include "src/reads/queries/inbox.hpp"
#include "src/reads/queries/warnings.hpp"

namespace worklog::web {
namespace {

// Null while the stamp is the one that the page has seen. That is asked all day, so it only catches up.
Json pulse(const Asking& asking) {
  Repository& repository = asking.repository;
  const Viewer viewer = repository.view();
  const EventLog& log = viewer.log();

  const std::string stamp = fmt::format("{} {} {} {}", log.generation(), +viewer.state().events().size(),
                                        log.problems().total, repository.git.branch());
  if (stamp == asking.text("seen")) return {};
  std::vector<std::string> warnings = log_warnings(log, repository.root);
  std::ranges::move(cycle_warnings(viewer.state()), std::back_inserter(warnings));
  std::ranges::move(date_warnings(viewer.state(), asking.now), std::back_inserter(warnings));
  if (std::string problem = repository.hidden_log_problem(); !problem.empty())
    warnings.push_back(std::move(problem));
  return Json::object({{"stamp", stamp},
                       {"name", repository.root.substr(repository.root.rfind('/') + 1)},
                       {"branch", repository.git.branch()},
                       {"waiting", inbox_of(viewer, 0).size()},
                       {"warnings", Json::array_of(warnings)}});
}

Json call(const Asking& asking) {
  const Tool tool = tool_named(asking.text("tool"));
  if (!is_write(tool)) throw Error("`tool` takes the name of a tool that writes");
  // The stamps that a hook adds would let a request choose another worktree, or an agent's session.
  Json::Object arguments = asking.given["arguments"].members();
  std::erase_if(arguments, [](const Json::Member& member) { return member.key.starts_with('_'); });
  const Reply reply = call_tool(asking.workspace, tool, arguments, {.session = asking.session});
  if (reply.is_error) throw Error("{}", reply.text);
  return Json::object({{"text", reply.text}});
}

Json live_report(const Asking& asking) {
  Json arguments = Json::object();
  for (const std::string_view name : {"period", "from", "to", "author"})
    arguments.set_unless_empty(name, asking.text(name));
  return report_data(asking.request(Tool::activity_report, arguments), asking.limit(20));
}

}  // namespace

std::size_t Asking::limit(std::size_t otherwise) const {
  if (text("limit").empty()) return otherwise;
  const std::int64_t wanted = parse_json(text("limit")).value.integer().value_or(0);
  if (wanted < 1 || wanted > 1'000'000) throw Error("`limit` takes a whole number from 1 to 1000000");
  return static_cast<std::size_t>(wanted);
}

Endpoint endpoint_named(std::string_view name) {
  static constexpr auto kEndpoints = std::to_array<std::pair<std::string_view, Endpoint>>({
      {"pulse", pulse},
      {"call", call},
      {"inbox", inbox_data},
      {"board", board_data},
      {"task", task_data},
      {"plans", plans_data},
      {"plan", plan_data},
      {"worktrees", worktrees_data},
      {"entry", entry_data},
      {"search", search_data},
      {"files", files_data},
      {"report", live_report},
  });
  for (const auto& [known, endpoint] : kEndpoints) {
    if (known == name) return endpoint;
  }
  return nullptr;
}

}  // namespace worklog::web
