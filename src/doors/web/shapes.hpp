#pragma once

#include <unordered_map>

#include "src/reads/queries/noted.hpp"
#include "src/reads/queries/plan_graph.hpp"

namespace worklog::web {

// Views as the page takes them; page.d.ts has the same shapes for its side. One serves one request.
class Shapes {
 public:
  explicit Shapes(const Viewer& viewer) : viewer_(viewer) {}

  Json of(const TaskView& task);
  Json of(TaskRef task);
  Json of(const NotedTask& noted);
  static Json of(const FileView& file);
  Json of(const EntryView& entry);
  Json of(const TitledEntry& titled);

  template <class Item>
  Json of(const std::vector<Item>& items) {
    return Json::array_of(items, [&](const Item& item) { return of(item); });
  }
  template <class Item>
  Json of(const Some<Item>& some) {
    return list(of(some.items), some.total);
  }
  static Json list(Json items, std::size_t total);

  // With the code of its anchors as it is now.
  Json with_code(const EntryView& entry);
  // Null for what is not a text file of the repository. `lines` is such as "5-9", or empty for all.
  Json code_of(const std::string& path, std::string_view lines, std::size_t most_lines) const;

  const std::string& title_of(const std::string& task);

 private:
  Json entry_json(const EntryView& entry, std::string_view task_title);

  Viewer viewer_;
  std::optional<std::unordered_map<TaskRef, StepCount>> step_counts_;
  std::unordered_map<std::string, std::string> titles_;
};

}  // namespace worklog::web
