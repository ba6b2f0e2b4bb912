#include <algorithm>

#include "schema/limits.hpp"
#include "src/reads/briefing/briefing.hpp"
#include "src/reads/queries/period.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/queries/warnings.hpp"
#include "src/reads/render/json_views.hpp"
#include "src/reads/render/text_views.hpp"
#include "src/reads/report/report.hpp"
#include "src/reads/search/hits.hpp"
#include "src/service/request.hpp"

namespace worklog {
namespace {

constexpr std::string_view kNoWords = "has no word to search for, only stop words or punctuation";

bool wants_json(const Request& request) { return request.arguments["format"].text() == "json"; }

std::size_t number(const Request& request, std::string_view name, std::size_t otherwise = 0) {
  return static_cast<std::size_t>(request.arguments[name].integer().value_or(otherwise));
}

Repository& chosen_repository(const Request& request) {
  const std::string_view path = request.arguments["repo"].text();
  return path.empty() ? request.repository : request.workspace.listed_repository(request.repository, path);
}

std::vector<Repository*> chosen_repositories(const Request& request, std::vector<std::string>& skipped) {
  if (!request.arguments["allRepos"].is_true()) return {&request.repository};
  return request.workspace.all_repositories(request.repository, skipped);
}

std::string label_of(const Request& request, const Repository& repository) {
  return request.arguments["allRepos"].is_true() ? repository.root : "";
}

Viewer view_journal(Repository& repository) {
  return {repository.journal.log(), repository.tracker, Origin::journal};
}

Viewer view_users_rules(const Request& request) {
  request.workspace.user().log.catch_up();
  return {request.workspace.user().log, request.repository.tracker, Origin::user};
}

Searched searchable(const Request& request, Repository& repository) {
  repository.search.update(repository.ledger.log, request.workspace.analyzer());
  return {.log = &repository.ledger.log, .index = &repository.search};
}

void add_focus(const Request& request, BriefingSources& sources) {
  constexpr std::size_t kMostTasks = 5;
  Analyzer& analyzer = request.workspace.analyzer();
  const Query query = parse_query(analyzer, request.arguments["focus"].text());
  if (query.words.empty()) return sources.warnings.push_back(fmt::format("`focus` {}.", kNoWords));
  const auto is_current = [](const State& state, Subject subject) {
    return subject.is_task() || state.is_current(subject.entry);
  };
  const Ranking ranking =
      rank(analyzer, {searchable(request, request.repository)}, query, sources.max_bytes / 400, is_current);
  if (ranking.best.empty()) sources.warnings.emplace_back("Nothing matches `focus`.");
  for (const Ranked& hit : ranking.best) {
    // A word in common by chance should not push live work out.
    if (hit.score < ranking.best.front().score / 4) break;
    if (!hit.subject.is_task()) {
      sources.focused_entries.push_back(hit.subject.entry);
    } else if (sources.focused_tasks.size() < kMostTasks) {
      sources.focused_tasks.push_back(hit.subject.task);
    }
  }
}

EntryView find_anywhere(const Request& request, Repository& repository, std::string_view id) {
  const Viewer checkout = repository.view();
  if (looks_like_task_id(id)) return task_as_entry(checkout, resolve_task(checkout.state(), id));
  if (find_entry(checkout.state(), id) == kNone) {
    for (const Viewer& elsewhere : {view_users_rules(request), view_journal(repository)}) {
      if (const EventRef entry = find_entry(elsewhere.state(), id); entry != kNone)
        return elsewhere.entry(entry);
    }
    if (const TaskRef task = find_task(checkout.state(), id); task != kNone)
      return task_as_entry(checkout, task);
  }
  return checkout.entry(resolve_entry(checkout.state(), id));
}

Report make_report(const Request& request, std::size_t most_tasks, std::size_t most_highlights) {
  const Json& arguments = request.arguments;
  const Stretch window =
      window_for(arguments["period"].text(), arguments["from"].text(), arguments["to"].text(), request.now);
  std::vector<std::string> skipped;
  std::vector<ReportSource> sources;
  for (Repository* repository : chosen_repositories(request, skipped)) {
    sources.push_back(
        {repository->view(), &repository->receipts.waiting().state(), label_of(request, *repository)});
    if (const std::uint64_t lines = repository->ledger.log.problems().total; lines > 0) {
      skipped.push_back(fmt::format("{} of a log (see `worklog verify`)", counted(lines, "line")));
    }
  }
  Report report = activity_report(
      sources, {window, std::string(arguments["author"].text()), request.now, most_tasks, most_highlights});
  report.warnings = std::move(skipped);
  return report;
}

}  // namespace

std::string report_page(const Request& request) {
  return to_html(make_report(request, 200, 100), request.now);
}

std::string reads::get_context(const Request& request) {
  Repository& repository = request.repository;
  repository.git.anticipate_layout();
  BriefingSources sources{.checkout = repository.view(),
                          .journal = view_journal(repository),
                          .user = view_users_rules(request),
                          .warnings = log_warnings(repository.ledger.log, repository.root),
                          .max_bytes = number(request, "maxBytes", limits::kBriefingBytes),
                          .now = request.now};
  const State& state = sources.checkout.state();
  for (std::string& warning : log_warnings(sources.user.log(), {}))
    sources.warnings.push_back(std::move(warning));
  for (std::string& warning : cycle_warnings(state)) sources.warnings.push_back(std::move(warning));
  if (const std::size_t lost = repository.journal.recoverable(state).size(); lost > 0) {
    sources.warnings.push_back(fmt::format(
        "This log lacks {} written on this branch, as after a reset; `worklog recover` brings {} back.",
        counted(lost, "event"), lost == 1 ? "it" : "them"));
  }
  if (request.arguments.has("focus")) add_focus(request, sources);
  const Briefing briefing = plan_briefing(sources);
  return wants_json(request) ? to_json(briefing, request.now).dump() : to_text(briefing, request.now);
}

std::string reads::session_status(const Request& request) {
  const SessionStatus status =
      worklog::session_status(request.repository.view(), request.caller.session, request.now);
  return wants_json(request) ? to_json(status, request.now).dump() : to_text(status, request.now);
}

std::string reads::get_task(const Request& request) {
  const Viewer viewer = chosen_repository(request).view();
  TaskDetail detail = task_detail(viewer, resolve_task(viewer.state(), request.arguments["task"].text()),
                                  number(request, "offset"));
  fit(detail, request.now);
  return wants_json(request) ? to_json(detail).dump() : to_text(detail, request.now);
}

std::string reads::get_entry(const Request& request) {
  const EntryView entry =
      find_anywhere(request, chosen_repository(request), request.arguments["entry"].text());
  const std::size_t offset = number(request, "offset");
  if (!wants_json(request)) return to_text(entry, offset, request.now);
  return to_json(entry).set("body", entry.body().substr(first_bytes(entry.body(), offset).size())).dump();
}

std::string reads::list_tasks(const Request& request) {
  const Json& arguments = request.arguments;
  TaskList list = worklog::list_tasks(
      request.repository.view(), {.status = arguments.has("status") ? arguments["status"].text() : "open",
                                  .label = arguments["label"].text(),
                                  .offset = number(request, "offset"),
                                  .limit = number(request, "limit", 50)});
  if (!arguments.has("limit")) fit(list, request.now);
  return wants_json(request) ? to_json(list).dump() : to_text(list, request.now);
}

std::string reads::get_file_context(const Request& request) {
  Repository& repository = request.repository;
  const std::string path = repository.paths.fold(request.arguments["path"].text(), request.working_folder);
  FileContext context = file_context(repository.view(), repository.paths, path, number(request, "offset"));
  fit(context, request.now);
  return wants_json(request) ? to_json(context).dump() : to_text(context, request.now);
}

std::string reads::search(const Request& request) {
  Analyzer& analyzer = request.workspace.analyzer();
  const Query query = parse_query(analyzer, request.arguments["query"].text());
  if (query.words.empty()) throw Error("`query` {}", kNoWords);

  Hits found;
  const std::vector<Repository*> repositories = chosen_repositories(request, found.warnings);
  std::vector<Viewer> viewers;
  std::vector<Searched> sources;
  for (Repository* repository : repositories) {
    viewers.push_back(repository->view());
    sources.push_back(searchable(request, *repository));
  }
  const std::vector<std::string> kinds = request.arguments["kinds"].texts();
  const Ranking ranking =
      rank(analyzer, sources, query, number(request, "limit", 10), [&](const State& state, Subject subject) {
        return kinds.empty() ||
               std::ranges::count(
                   kinds, subject.is_task() ? "task" : name_of(state.events()[subject.entry].kind)) > 0;
      });
  found.has_more = ranking.has_more;
  for (const Ranked& hit : ranking.best) {
    found.hits.push_back(describe_hit(analyzer, viewers[hit.source], hit.subject, query));
    found.hits.back().repo = label_of(request, *repositories[hit.source]);
  }
  if (!request.arguments.has("limit")) fit(found, request.now);
  return wants_json(request) ? to_json(found).dump() : to_text(found, request.now);
}

std::string reads::activity_report(const Request& request) {
  Report report = make_report(request, 300, 0);
  fit(report);
  return wants_json(request) ? to_json(report).dump() : to_text(report);
}

}  // namespace worklog
