#include <algorithm>

#include "schema/limits.hpp"
#include "src/reads/briefing/briefing.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/queries/warnings.hpp"
#include "src/reads/render/json_views.hpp"
#include "src/reads/render/text_views.hpp"
#include "src/reads/search/hits.hpp"
#include "src/service/report.hpp"
#include "src/service/request.hpp"

namespace worklog {
namespace {

constexpr std::string_view kNoWords = "has no word to search for, only stop words or punctuation";

std::size_t number(const Request& request, Key name, std::size_t otherwise = 0) {
  return static_cast<std::size_t>(request.arguments[name].integer().value_or(otherwise));
}

Repository& chosen_repository(const Request& request) {
  const std::string_view path = request.arguments["repo"].text();
  return path.empty() ? request.repository : request.workspace.listed_repository(request.repository, path);
}

Viewer view_journal(Repository& repository) {
  return {repository.journal.log(), repository.tracker, Origin::journal};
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
    for (const Viewer& elsewhere :
         {request.workspace.view_users_rules(repository), view_journal(repository)}) {
      if (const EventRef entry = find_entry(elsewhere.state(), id); entry != kNone)
        return elsewhere.entry(entry);
    }
    if (const TaskRef task = find_task(checkout.state(), id); task != kNone)
      return task_as_entry(checkout, task);
  }
  return checkout.entry(resolve_entry(checkout.state(), id));
}

Briefing read_context(const Request& request) {
  Repository& repository = request.repository;
  repository.git.anticipate_layout();
  BriefingSources sources{.checkout = repository.view(),
                          .journal = view_journal(repository),
                          .user = request.workspace.view_users_rules(repository),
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
  return plan_briefing(sources);
}

SessionStatus read_session_status(const Request& request) {
  return session_status(request.repository.view(), request.caller.session, request.now);
}

TaskDetail read_task(const Request& request) {
  const Viewer viewer = chosen_repository(request).view();
  return task_detail(viewer, resolve_task(viewer.state(), request.arguments.text("task")),
                     number(request, "offset"), request.now);
}

EntryPart read_entry(const Request& request) {
  return {find_anywhere(request, chosen_repository(request), request.arguments.text("entry")),
          number(request, "offset")};
}

TaskList read_list_tasks(const Request& request) {
  const Arguments& arguments = request.arguments;
  return list_tasks(request.repository.view(),
                    {.status = arguments.has("status") ? arguments["status"].text() : "open",
                     .label = arguments["label"].text(),
                     .offset = number(request, "offset"),
                     .limit = number(request, "limit", 50),
                     .now = request.now});
}

FileContext read_file_context(const Request& request) {
  Repository& repository = request.repository;
  const std::string path = repository.paths.fold(request.arguments["path"].text(), request.working_folder);
  return file_context(repository.view(), repository.paths, path, number(request, "offset"));
}

Hits read_search(const Request& request) {
  Analyzer& analyzer = request.workspace.analyzer();
  const Query query = parse_query(analyzer, request.arguments["query"].text());
  if (query.words.empty()) throw Error("`query` {}", kNoWords);

  Hits found;
  const std::vector<Repository*> repositories = request.repositories(found.warnings);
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
    found.hits.back().repo = request.label_of(*repositories[hit.source]);
  }
  return found;
}

Answer answer_to(const Request& request) {
  switch (request.tool) {
    case Tool::get_context: return {read_context(request), request.now};
    case Tool::session_status: return {read_session_status(request), request.now};
    case Tool::get_task: return {read_task(request), request.now};
    case Tool::get_entry: return {read_entry(request), request.now};
    case Tool::list_tasks: return {read_list_tasks(request), request.now};
    case Tool::get_file_context: return {read_file_context(request), request.now};
    case Tool::search: return {read_search(request), request.now};
    case Tool::activity_report: return {read_report(request), request.now};
    default: throw Error("{} has no handler", spec_of(request.tool).name);
  }
}

}  // namespace

Answer perform_read(const Request& request) {
  if (request.leaves_receipt()) {
    request.repository.git.anticipate_layout();
    request.repository.receipts.anticipate();
  }
  Answer answer = [&] {
    try {
      return answer_to(request);
    } catch (const LogReplaced&) {
      return answer_to(request);
    }
  }();
  request.leave_receipt();
  return answer;
}

}  // namespace worklog
