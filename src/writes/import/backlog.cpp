// Backlog.md: a Markdown file for each task and decision.
#include <unordered_map>
#include <utility>

#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/fields.hpp"
#include "src/writes/import/folder.hpp"
#include "src/writes/import/readers.hpp"

namespace worklog::imports {
namespace {

std::string_view task_section(const std::string& heading) {
  for (const std::string_view name :
       {"description", "acceptance criteria", "definition of done", "implementation plan",
        "implementation notes", "final summary", "comments"}) {
    if (heading == bare(name) || heading == bare(name) + "optional") return name;
  }
  return {};
}

std::string backlog_id(std::string_view typed) {
  std::string id(trim(typed));
  for (char& c : id) c = is_ascii_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return id;
}

// "4.1" for task-4.01 and for BACK-4.1: a project that changes its prefix leaves the old one in its
// references.
std::string number_in_id(std::string_view id) {
  std::vector<std::string_view> steps =
      split(id.substr(std::min(id.find_first_of("0123456789"), id.size())), '.');
  for (std::string_view& step : steps)
    step.remove_prefix(std::min(step.find_first_not_of('0'), step.size() - 1));
  return join(steps, ".");
}

void fill_backlog_task(Record& record, const SourceFile& file, bool is_completed) {
  const Document document(file.text);
  const FrontMatter& front = document.front();
  if (front.empty()) throw Error("it has no front matter");
  record.id = backlog_id(front.text("id"));
  record.title = front.text("title").empty() ? document.title() : front.text("title");
  record.updated = date_in("updated_date", front.text("updated_date"), kUndated);
  record.created = date_in("created_date", front.text("created_date"), record.updated);
  record.status_at = record.updated = std::max(record.created, record.updated);
  record.rank = first_number(record.id.substr(record.id.rfind('.') + 1));
  set_status(record, front.text("status"), is_completed ? Status::done : Status::todo);
  record.priority = priority_in(front.text("priority"));
  record.labels = front.list("labels");
  record.needs = front.list("dependencies");
  record.parents = front.list(front.text("parent_task_id").empty() ? "parent" : "parent_task_id");
  for (const std::string_view key : {"modified_files", "references", "documentation"}) {
    for (std::string& path : front.list(key)) {
      if (path.find_first_of("./") != std::string::npos && !contains(path, " "))
        record.files.push_back(std::move(path));
    }
  }

  auto sections = document.sections(task_section);
  add_paragraph(record.body, {}, sections[""]);
  add_paragraph(record.body, {}, sections["description"]);
  add_paragraph(record.body, "Acceptance criteria", sections["acceptance criteria"]);
  add_paragraph(record.body, "Definition of done", sections["definition of done"]);
  if (is_closed(record.status)) record.summary = std::exchange(sections["final summary"], {});
  for (const char* name : {"implementation plan", "implementation notes", "comments", "final summary"})
    record.notes.push_back({.name = name, .at = record.updated, .title = name, .text = sections[name]});
}

void resolve_references(Store& store) {
  std::unordered_map<std::string, std::string> ids;
  for (const Record& record : store.records) {
    if (record.kind != Kind::none) continue;
    ids[record.id] = record.id;
    ids.emplace(number_in_id(record.id), record.id);
  }
  ids.erase("");
  for (Record& record : store.records) {
    for (std::vector<std::string>* references : {&record.needs, &record.parents}) {
      for (std::string& id : *references) {
        id = backlog_id(id);
        if (const auto found = ids.find(number_in_id(id)); !ids.contains(id) && found != ids.end())
          id = found->second;
      }
    }
  }
}

}  // namespace

Store read_backlog(const SourceFiles& files) {
  Store store;
  for (const SourceFile& file : files) {
    // PATH may be tasks/ itself, or one file.
    const std::size_t slash = file.name.find('/');
    const std::string folder = slash == std::string::npos ? "" : ascii_lower(file.name.substr(0, slash));
    if (is_about_its_folder(file)) {
      ++store.left["a README, an index or a template"];
    } else if (folder == "drafts" || folder == "archive") {
      ++store.left[folder == "drafts" ? "drafts" : "in the archive"];
      const std::string_view stem = stem_of(file.name);
      if (folder == "archive") {
        store.withdrawals.push_back(
            {backlog_id(stem.substr(0, stem.find(" - "))), kUndated, "It was archived in Backlog.md."});
      }
    } else if (folder == "docs" || folder == "milestones" || folder == "assets") {
      ++store.left["documents and milestones"];
    } else if (folder == "decisions") {
      const std::string_view stem = stem_of(file.name);
      add_decision(store, file, ascii_lower(stem.substr(0, stem.find(" - "))));
    } else {
      add_record(store, file.place(),
                 [&](Record& record) { fill_backlog_task(record, file, folder == "completed"); });
    }
  }
  resolve_references(store);
  resolve_successors(store);
  return store;
}

}  // namespace worklog::imports
