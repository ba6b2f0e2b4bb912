#include "src/reads/recall/named_notes.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "src/base/support/text.hpp"
#include "src/reads/queries/file_context.hpp"
#include "src/reads/queries/obligations.hpp"
#include "src/reads/recall/note_index.hpp"
#include "src/store/code/named_files.hpp"

namespace worklog {
namespace {

constexpr std::size_t kMostFilesLookedUp = 5;
constexpr std::size_t kMostTitlesRead = 300;
constexpr std::size_t kFewestTitleWords = 3;  // "Fix tests" is said by chance.

using Names = std::set<std::string_view, std::less<>>;

// The words that look like code, a file's name or a task's id: not "parse", but `parse`, parse() and
// parse_line.
Names names_in_text(std::string_view text) {
  const auto is_in_name = [](char c) { return is_ascii_alnum(c) || !is_ascii(c) || is_one_of(c, "_.:-"); };
  Names names;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    for (end = start; end < text.size() && is_in_name(text[end]);) ++end;
    std::string_view name = text.substr(start, end - start);
    while (!name.empty() && is_one_of(name.back(), ".:-")) name.remove_suffix(1);
    if (name.empty() || (start > 0 && is_one_of(text[start - 1], "/\\"))) continue;
    const bool is_marked =
        (end < text.size() && is_one_of(text[end], "`(")) || (start > 0 && text[start - 1] == '#');
    if (is_marked || name.find_first_of("_.:-") != std::string_view::npos ||
        std::ranges::any_of(name.substr(1), is_ascii_upper)) {
      names.insert(name);
      names.insert(name.substr(0, name.find(':')));    // "net.c:12"
      names.insert(name.substr(name.rfind(':') + 1));  // "Pool::drain"
    }
  }
  return names;
}

// An identity such as "a.py#Parser.parse", or "a.cpp#parse:5".
bool is_named_code(std::string_view identity, std::string_view path, const Names& names) {
  if (!identity.substr(path.size()).starts_with('#')) return false;
  std::string_view symbol = identity.substr(path.size() + 1);
  if (const std::size_t colon = symbol.rfind(':');
      colon != std::string_view::npos && !contains(symbol.substr(colon - 1), "::"))
    symbol = symbol.substr(0, colon);
  return names.contains(symbol) || names.contains(symbol.substr(symbol.find_last_of(".:") + 1));
}

Timeline notes_on_code(const State& state, const Names& names) {
  const EventIndex& events = state.events();
  Timeline notes;
  for (Symbol identity{0}; identity < state.files().size(); ++identity) {
    const Symbol path = state.files().path_of(identity);
    if (path == kNone || !is_named_code(events.paths()[identity], events.paths()[path], names)) continue;
    for (const EventRef ref : state.files().linked_by(identity)) {
      const EventRef entry = events[ref].is_entry() ? ref : state.entry_of(ref);
      if (entry != kNone && std::ranges::count(entry_links(state, entry), identity, &HeldLink::identity) > 0)
        notes.push_back(entry);
    }
  }
  events.sort(notes);
  std::ranges::reverse(notes);
  return notes;
}

// A bare name stands for the one linked file that has it.
std::vector<std::string> files_by_bare_name(const State& state, const Names& names) {
  std::map<std::string_view, std::set<std::string_view>> paths_by_name;
  for (Symbol identity{0}; identity < state.files().size(); ++identity) {
    const std::string_view path = state.events().paths()[state.files().path_of(identity)];
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (contains(name, ".") && names.contains(name)) paths_by_name[name].insert(path);
  }
  std::vector<std::string> files;
  for (const auto& [name, paths] : paths_by_name) {
    if (paths.size() == 1) files.emplace_back(*paths.begin());
  }
  return files;
}

// By id; or, for one that is open, by its whole title.
std::vector<TaskRef> named_tasks(const Viewer& viewer, std::string_view text, const Names& names) {
  const State& state = viewer.state();
  std::vector<TaskRef> tasks;
  for (const std::string_view name : names) {
    if (const TaskRef task = state.events().find_task(name); state.has_task(task)) tasks.push_back(task);
  }
  Timeline titles;
  for (TaskRef task{0}; task < state.tasks().size(); ++task) {
    if (state.tasks()[task].is_open() && state.tasks()[task].title != kNone)
      titles.push_back(state.tasks()[task].title);
  }
  state.events().sort(titles);
  const std::string lower = ascii_lower(text);
  for (const EventRef ref : titles | std::views::reverse | std::views::take(kMostTitlesRead)) {
    const std::string title = ascii_lower(viewer.log().event(ref).title);
    if (split(title, ' ').size() >= kFewestTitleWords && contains(lower, title))
      tasks.push_back(state.events()[ref].task);
  }
  return tasks;
}

}  // namespace

std::vector<EventRef> notes_on_what_is_named(const Viewer& viewer, std::string_view text,
                                             const std::string& working_folder) {
  const State& state = viewer.state();
  const Names names = names_in_text(text);
  std::vector<EventRef> notes;
  const auto add = [&](const auto& entries) {
    for (const EventRef ref : entries) {
      if (is_recallable(state.events()[ref].kind) && state.is_current(ref)) notes.push_back(ref);
    }
  };
  add(notes_on_code(state, names));

  Paths& paths = viewer.tracker().paths();
  std::vector<std::string> files = named_files({std::string(text)}, {}, paths, working_folder);
  for (std::string& file : files_by_bare_name(state, names)) {
    if (std::ranges::count(files, file) == 0) files.push_back(std::move(file));
  }
  for (const std::string& file : files | std::views::take(kMostFilesLookedUp))
    add(linked_to(viewer, {.path = file}).entries);

  for (const TaskRef task : named_tasks(viewer, text, names)) {
    Timeline entries(state.tasks()[task].events.rbegin(), state.tasks()[task].events.rend());
    std::ranges::stable_partition(entries,
                                  [&](EventRef ref) { return state.events()[ref].kind == Kind::dead_end; });
    if (const EventRef handoff = last_handoff(state, task); handoff != kNone && state.tasks()[task].is_open())
      notes.push_back(handoff);
    add(entries);
  }
  return notes;
}

}  // namespace worklog
