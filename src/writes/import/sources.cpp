#include "src/writes/import/sources.hpp"

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/store/code/paths.hpp"
#include "src/writes/import/readers.hpp"

namespace worklog::imports {
namespace {

// Empty unless it exists, inside the repository: a clone must not point an import at its user's other files.
std::string place_in_root(const Site& site, std::string_view path) {
  const std::string& root = site.git.folder();
  const std::string real =
      path.empty() ? "" : platform::real_path(fmt::format("{}/{}", root, path)).value_or("");
  return !real.empty() && path_below(root, real) ? real : "";
}

std::string setting_file(const Site& site, std::string_view name) try {
  const std::string path = place_in_root(site, name);
  return platform::is_file(path) ? named_file({}, platform::read_file(path, 64 << 10).value_or("")).text : "";
} catch (const Error&) {
  return {};
}

std::string adr_tools_folder(const Site& site) {
  return place_in_root(site, trim(setting_file(site, ".adr-dir")));
}

std::string backlog_folder(const Site& site) {
  return place_in_root(site, FrontMatter(setting_file(site, "backlog.config.yml")).text("backlog_directory"));
}

// Claude Code names a project by its main worktree's path, with a hyphen for all but letters and digits.
std::string claude_folder(const Site& site) {
  std::string settings = platform::environment("CLAUDE_CONFIG_DIR");
  if (settings.empty()) settings = site.home + "/.claude";
  const auto memory_of = [&](std::string_view project) {
    std::string name;
    for (std::size_t at = 0; at < project.size(); next_character(project, at))
      name += is_ascii_alnum(project[at]) ? project[at] : '-';
    const std::string path = fmt::format("{}/projects/{}/memory", settings, name);
    return platform::is_folder(path) ? path : "";
  };
  if (!platform::is_folder(settings + "/projects")) return {};
  if (std::string own = memory_of(site.git.folder()); !own.empty()) return own;
  const auto& layout = site.git.layout();
  return layout ? memory_of(platform::parent_of(layout->common_folder)) : "";
}

bool has_its_form(const Source& source, const std::string& path) {
  return source.form == Form::folder ? !platform::names_in(path).empty() : platform::is_file(path);
}

bool has_recent_revert(Git& git) {
  const auto subjects = git.ask({"log", "--max-count=300", "--format=%n%s", "--no-show-signature", "--"});
  return subjects && contains(*subjects, "\nRevert \"");
}

}  // namespace

std::span<const Source> sources() {
  static const std::vector<Source> table{
      {"adr",
       "decision records",
       Form::folder,
       {"docs/adr", "doc/adr", "docs/adrs", "docs/ADR", "docs/decisions", "doc/decisions",
        "docs/architecture/decisions", "doc/architecture/decisions", "docs/architecture/adr", "adr"},
       read_adr,
       adr_tools_folder},
      {"backlog", "Backlog.md tasks", Form::folder, {"backlog", ".backlog"}, read_backlog, backlog_folder},
      {"taskmaster", "task-master tasks", Form::list, {".taskmaster/tasks/tasks.json"}, read_taskmaster},
      {"github", "GitHub issues", Form::list, {}, read_github},
      {"claude-memory",
       "Claude Code memories",
       Form::folder,
       {".claude/memory"},
       read_claude_memory,
       claude_folder},
      {"git", "reverted commits", Form::history},
      {"beads", "beads issues", Form::lines, {".beads/issues.jsonl"}, read_beads},
  };
  return table;
}

std::vector<std::string> places_of(const Source& source, const Site& site) {
  if (source.form == Form::history)
    return site.git.is_repository() ? std::vector{site.git.folder()} : std::vector<std::string>();
  std::vector<std::string> places;
  const auto consider = [&](std::string path) {
    if (path.empty() || !has_its_form(source, path)) return;
    const auto is_known = [&](const std::string& known) {
      return platform::stamp_of(known).is_same_file(platform::stamp_of(path));
    };
    if (std::ranges::none_of(places, is_known)) places.push_back(std::move(path));
  };
  if (source.configured_place != nullptr) consider(source.configured_place(site));
  for (const std::string_view place : source.usual_places) consider(place_in_root(site, place));
  return places;
}

std::string place_meant_by(const Source& source, const std::string& path) {
  for (std::string_view tail : source.usual_places) {
    for (std::size_t slash = 0; slash != std::string_view::npos;
         tail.remove_prefix((slash = tail.find('/')) + 1)) {
      std::string inner = fmt::format("{}/{}", path, tail);
      if (has_its_form(source, inner) && !platform::is_symbolic_link(inner)) return inner;
    }
  }
  return path;
}

Store read_store(const Source& source, const std::vector<std::string>& places, const Site& site) {
  if (source.form == Form::history) return read_reverts(site.git);
  Loaded loaded;
  for (const std::string& place : places) {
    if (source.form != Form::folder && platform::is_folder(place))
      throw Error("{} is a folder; import {} reads a file", place, source.name);
    load(loaded, place, site.git.folder(), source.form);
  }
  Store store = source.read(loaded.files);
  store.faults.insert(store.faults.end(), loaded.faults.begin(), loaded.faults.end());
  return store;
}

std::string import_hint(const Site& site) {
  std::vector<std::string> found;
  for (const Source& source : sources()) {
    if (source.form == Form::history ? has_recent_revert(site.git) : !places_of(source, site).empty())
      found.push_back(fmt::format("{} (`worklog import {}`)", source.holds, source.name));
  }
  return found.empty() ? ""
                       : fmt::format("This project already has notes that the user can bring in: {}.",
                                     join(found, ", "));
}

}  // namespace worklog::imports
