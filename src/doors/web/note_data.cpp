#include <set>

#include "src/doors/web/api.hpp"
#include "src/doors/web/shapes.hpp"
#include "src/reads/queries/file_context.hpp"
#include "src/reads/render/json_views.hpp"
#include "src/reads/render/text_views.hpp"
#include "src/reads/search/hits.hpp"

namespace worklog::web {
namespace {

constexpr std::size_t kMostFileLines = 2000;

// The files and folders directly within `folder` that were ever linked, folders first.
Json linked_within(const State& state, const std::string& folder, std::size_t most) {
  const std::string prefix = folder == "." ? "" : folder + "/";
  std::set<std::pair<bool, std::string_view>> found;
  for (Symbol identity{0}; identity < state.files().size(); ++identity) {
    if (state.files().path_of(identity) == kNone) continue;
    const std::string_view path = state.events().paths()[state.files().path_of(identity)];
    if (!path.starts_with(prefix) || path == folder || !is_in_repository(path)) continue;
    const std::size_t slash = path.find('/', prefix.size());
    found.emplace(slash == std::string_view::npos, path.substr(0, slash));
  }
  Some<Json> shown = some_of(found, most, [](const auto& item) {
    return Json::object({{"path", item.second}, {"isFolder", !item.first}});
  });
  return Shapes::list(std::move(shown.items), shown.total);
}

}  // namespace

Json entry_data(const Asking& asking) {
  const Answer answer =
      perform_read(asking.request(Tool::get_entry, Json::object({{"entry", asking.text("id")}})));
  return Shapes(asking.repository.view()).with_code(answer.as<EntryPart>().entry);
}

Json search_data(const Asking& asking) {
  Json json = Json::object({{"hits", Json::array()}, {"more", false}});
  if (trim(asking.text("q")).empty()) return json;
  const Request request =
      asking.request(Tool::search, Json::object({{"query", asking.text("q")}, {"limit", asking.limit(20)}})
                                       .set_unless_empty("kinds", asking.text("kind")));
  // Half-typed words pass through such states, and are no reason to take the field away.
  if (parse_query(asking.workspace.analyzer(), asking.text("q")).words.empty())
    return json.set("problem", "Only stop words or punctuation so far.");
  const Answer answer = perform_read(request);
  const Hits& found = answer.as<Hits>();
  Json::Array hits = to_json(found)["hits"].items();
  Shapes shapes(asking.repository.view());
  for (std::size_t rank = 0; const Hit& hit : found.hits) {
    hits[rank++]
        .set("hasOwnTitle", !hit.entry.own_title().empty())
        .set_unless_empty("status", name_of(hit.status))
        .set_unless_empty("taskTitle", hit.entry.kind == Kind::none ? "" : shapes.title_of(hit.entry.task));
  }
  json.set("more", found.has_more).set("hits", std::move(hits));
  return json;
}

Json files_data(const Asking& asking) {
  const std::size_t most = asking.limit(30);
  // The page's paths are from the root, wherever the program was started.
  const auto read_from = [&](std::size_t offset) {
    const std::string_view path = asking.text("path").empty() ? "." : asking.text("path");
    const Json arguments =
        Json::object({{"path", path}, {"offset", offset}, {"_cwd", asking.repository.root}});
    return std::move(perform_read(asking.request(Tool::get_file_context, arguments)).as<FileContext>());
  };
  FileContext context = read_from(0);
  std::vector<EntryView>& entries = context.page.entries;
  while (entries.size() < std::min(most, context.page.total)) {
    const std::vector<EntryView> more = read_from(entries.size()).page.entries;
    if (more.empty()) break;
    entries.insert(entries.end(), more.begin(), more.end());
  }
  const Viewer viewer = asking.repository.view();
  Shapes shapes(viewer);
  Some<Json> notes = some_of(entries, most, [&](const EntryView& entry) { return shapes.with_code(entry); });
  Json json = Json::object({{"path", context.target.path}});
  json.set("inside", linked_within(viewer.state(), context.target.path, std::max<std::size_t>(most, 100)))
      .set("tasks", Shapes::list(shapes.of(context.tasks), context.total_tasks))
      .set("entries", Shapes::list(std::move(notes.items), context.page.total))
      .set("code", shapes.code_of(context.target.path, "", kMostFileLines));
  return json;
}

}  // namespace worklog::web
