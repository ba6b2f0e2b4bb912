#include "src/doors/setup/install.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <set>

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/quote.hpp"
#include "src/doors/setup/editor.hpp"
#include "src/doors/setup/program_copy.hpp"

namespace worklog {
namespace {

using Owner = Found::Owner;

// As a shell would split it, though only quotes are special, so that a Windows path keeps its backslashes.
std::vector<std::string> split_command(const std::string& command) {
  if (platform::is_file(command)) return {platform::absolute_path(command), "serve"};
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char c : command) {
    if (c == quote || (quote == 0 && is_one_of(c, "\"'"))) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && is_ascii_space(c)) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw Error("--command has a quotation mark that is not closed");
  std::erase(words, "");
  if (!words.empty() && std::ranges::count(words, "serve") == 0) words.emplace_back("serve");
  return words;
}

std::vector<const Client*> found_clients(const Scope& scope, const std::string& home) {
  std::vector<const Client*> found;
  for (const Client& client : client_table()) {
    const bool has_traces = std::ranges::any_of(client.traces, [&](std::string_view trace) {
      return platform::exists(fmt::format("{}/{}", scope.base, trace)) ||
             platform::exists(fmt::format("{}/{}", home, trace));
    });
    if (has_traces || !platform::find_program(client.program).empty()) found.push_back(&client);
  }
  return found;
}

// One run of init or uninstall: the files that it changes, and its report.
class Run {
 public:
  Run(Workspace& workspace, const InstallOptions& options)
      : options_(options),
        scope(scope_for(workspace, options.for_user)),
        files(options.for_user ? "" : scope.base),
        manifest(workspace.settings().state_folder, scope.base, options.for_user),
        editor(files, manifest) {}

  void did(const std::string& change) {
    if (!change.empty()) changes_ += fmt::format("- {}\n", change);
  }
  void advise(const std::string& advice) {
    if (!advice.empty() && !contains(advice_, advice)) advice_ += fmt::format("- {}\n", advice);
  }
  void fail(const std::string& problem) { problems_ += problem + "\n"; }

  // A file that one edit fails on is left whole, whatever the others made of it.
  template <class Action>
  void perform(const Edit& edit, Action action) {
    try {
      if (action() == Owner::user && edit.type != Edit::Type::list_item && edit.type != Edit::Type::setting) {
        advise(
            fmt::format("{} has an entry for worklog that init did not write, or that was edited since; it "
                        "is left as it is.",
                        shown_in(scope, edit.file)));
      }
    } catch (const Error& error) {
      broken_.try_emplace(edit.file, error.what());
    }
    edits_[edit.file].push_back(edit);
  }

  void save_files(bool is_removal) {
    for (const FileSet::Pending* draft : files.changed()) {
      const auto is_this = [&](const auto& file) {
        return platform::real_path(file.first).value_or(file.first) == draft->path;
      };
      if (std::ranges::none_of(broken_, is_this)) save_file(*draft);
    }
    for (const auto& [file, cause] : broken_) {
      fail(fmt::format("{} was left untouched: {}. Mend it and run this again, or {} by hand:\n\n{}",
                       shown_in(scope, file), cause,
                       is_removal ? "take these lines out" : "paste these lines in",
                       lines_to_paste(edits_[file])));
    }
  }

  bool has_failed() const { return !problems_.empty(); }

  Outcome finish() const {
    std::string text =
        changes_.empty()
            ? "Nothing to change.\n"
            : fmt::format("# {}\n{}", options_.is_dry_run ? "Would change" : "Changed", changes_);
    if (!advice_.empty()) text += "\n# Still to do or know\n" + advice_;
    if (has_failed()) text += "\n# Not done\n" + problems_;
    return {.text = text, .has_failed = has_failed()};
  }

 private:
  void save_file(const FileSet::Pending& draft) {
    try {
      if (!options_.is_dry_run) save(draft);
    } catch (const Error& error) {
      broken_.try_emplace(draft.path, error.what());
      return;
    }
    std::vector<std::string_view> reasons = draft.reasons;
    reasons.erase(std::ranges::unique(reasons).begin(), reasons.end());
    const std::string_view verb = draft.before ? "change" : "create";
    did(fmt::format("{} {}: {}", draft.after ? verb : "remove", shown_in(scope, draft.path),
                    join(reasons, ", ")));
    if (options_.is_dry_run) {
      changes_ += describe_change(draft);
    } else if (!draft.after) {
      std::string folder = platform::parent_of(draft.path);
      while (folder.size() > scope.base.size() && !manifest.was_users(folder) &&
             !platform::is_symbolic_link(folder) && platform::remove_path(folder)) {
        folder = platform::parent_of(folder);
      }
    }
  }

  const InstallOptions& options_;
  std::string changes_;
  std::string advice_;
  std::string problems_;
  std::map<std::string, std::string> broken_;
  std::map<std::string, std::vector<Edit>> edits_;

 public:
  Scope scope;
  FileSet files;
  Manifest manifest;
  Editor editor;
};

void create_log_folder(Repository& repository, const InstallOptions& options, Run& run) {
  const LogFolder& folder = repository.ledger.folder;
  if (!platform::exists(folder.path() + "/.gitattributes")) {
    if (!options.is_dry_run) folder.create();
    run.did("create .worklog/.gitattributes: git merges the log by keeping both sides");
  }
  const std::string keeper = folder.segment_folder() + "/.gitkeep";
  if (options.with_segments && !platform::exists(keeper)) {
    if (!options.is_dry_run) {
      folder.require_inside(keeper);
      platform::make_folders(folder.segment_folder());
      platform::replace_file(keeper, "", platform::Durability::synced);
    }
    run.did("create .worklog/events/.gitkeep: writers now append to new files there");
  }
  if (!options.with_segments) run.advise(segments_advice(repository, run.scope));
}

// The log stays; but if none was ever written, the folder that init made for it goes.
void remove_unused_log_folder(const LogFolder& folder, const InstallOptions& options, Run& run) {
  std::vector<std::string> names = platform::names_in(folder.path());
  std::erase(names, "local");
  const std::string attributes = folder.path() + "/.gitattributes";
  if (names.size() != 1 || run.files.original(attributes) != kGitAttributes) {
    if (!names.empty()) run.advise("The log stays in .worklog/.");
    return;
  }
  if (!options.is_dry_run && platform::remove_path(attributes)) platform::remove_path(folder.path());
  run.did("remove .worklog/.gitattributes: no log was written");
}

// Rules between our markers that this user never installed mean that a teammate's init was committed.
bool was_installed_by_another(Run& run, const std::vector<Edit>& edits) {
  const auto rules = std::ranges::find(edits, Edit::Type::rules, &Edit::type);
  return !run.manifest.exists() && rules != edits.end() &&
         contains(run.files.original(rules->file), "worklog:begin");
}

void install_client(const Client& client, Run& run) {
  const std::vector<Edit> edits = edits_for(client, run.scope, run.files);
  const bool adopts = was_installed_by_another(run, edits);
  for (const Edit& edit : edits) run.perform(edit, [&] { return run.editor.apply(edit, adopts); });
  run.manifest.set_client(client.name, true);
  if (!client.to_approve.empty()) run.advise(fmt::format("In {}, {}.", client.title, client.to_approve));
  if (std::ranges::count(edits, Edit::Type::rules, &Edit::type) == 0) {
    run.advise(fmt::format("{} keeps a user's rules in its settings; paste these there:\n  {}", client.title,
                           join(rule_lines(run.scope), "\n  ")));
  }
}

// A rules file stays while a client that is not being removed reads it.
std::set<std::string> rules_in_use(Run& run, const std::vector<const Client*>& leaving) {
  std::set<std::string> files;
  for (const Client& client : client_table()) {
    if (std::ranges::count(leaving, &client) > 0) continue;
    const std::vector<Edit> edits = edits_for(client, run.scope, run.files);
    if (!contains(run.files.original(edits.front().file), "worklog") ||
        edits.back().type != Edit::Type::rules)
      continue;
    files.insert(platform::real_path(edits.back().file).value_or(edits.back().file));
  }
  return files;
}

}  // namespace

Scope scope_for(Workspace& workspace, bool for_user) {
  const std::string& home = workspace.settings().home;
  if (for_user)
    return {.base = platform::real_path(home).value_or(home), .is_user = true, .program = lasting_program()};
  Repository& repository = workspace.repository();
  const LogFolder& folder = repository.ledger.folder;
  const auto& layout = repository.git.layout();
  return {.base = repository.root,
          .program = lasting_program(),
          .log_is_ignored = repository.git.ignores(folder.main_file()),
          .exclude_file = layout ? layout->common_folder + "/info/exclude" : "",
          .git_prefix = layout ? layout->prefix : ""};
}

std::string shown_in(const Scope& scope, const std::string& path) {
  const auto below = path_below(scope.base, path);
  return one_line(below ? (scope.is_user ? "~/" : "") + *below : path, 400);
}

std::string segments_advice(Repository& repository, const Scope& scope) {
  if (scope.log_is_ignored || platform::is_folder(repository.ledger.folder.segment_folder())) return {};
  const std::string remotes = ascii_lower(repository.git.ask({"remote", "-v"}).value_or(""));
  const auto hosts = {"/github.com/", "/github.com:", "@github.com/",
                      "@github.com:", ".github.com/", ".github.com:"};
  if (std::ranges::none_of(hosts, [&](std::string_view host) { return contains(remotes, host); })) return {};
  return "GitHub ignores merge=union, so two pull requests that both wrote to the log will conflict. "
         "`worklog init --segments` prevents that.";
}

Outcome install(Workspace& workspace, const InstallOptions& options) {
  Run run(workspace, options);
  run.scope.server_command = split_command(options.command);
  const std::vector<const Client*> clients =
      options.clients.empty() ? found_clients(run.scope, workspace.settings().home) : options.clients;
  if (!options.for_user) create_log_folder(workspace.repository(), options, run);
  if (clients.empty()) {
    run.advise(fmt::format("No client was found. Name one with --client: {}.", client_names()));
    return run.finish();
  }
  try {
    run.did(keep_program_copy(workspace.settings().state_folder, options.is_dry_run));
  } catch (const Error& error) {
    run.scope.program = platform::own_program_path();
    run.fail(fmt::format("No copy of the program was kept ({}), so personal files name {}.", error.what(),
                         run.scope.program));
  }
  for (const Client* client : clients) install_client(*client, run);
  run.save_files(false);
  if (!options.is_dry_run) run.manifest.save();
  if (!options.for_user) run.advise(path_advice());
  return run.finish();
}

Outcome uninstall(Workspace& workspace, const InstallOptions& options) {
  Run run(workspace, options);
  std::vector<const Client*> clients = options.clients;
  if (clients.empty()) {
    for (const Client& client : client_table()) clients.push_back(&client);
  }
  const std::set<std::string> shared_rules = rules_in_use(run, clients);
  for (const Client* client : clients) {
    std::vector<Edit> edits = edits_for(*client, run.scope, run.files);
    std::ranges::move(all_rules_edits(*client, run.scope, run.files), std::back_inserter(edits));
    for (const Edit& edit : std::views::reverse(edits)) {
      // A file that never names us is none of our business, even if it is broken.
      if (!contains(run.files.original(edit.file), "worklog") ||
          shared_rules.contains(platform::real_path(edit.file).value_or(edit.file)))
        continue;
      run.perform(edit, [&] { return run.editor.undo(edit); });
    }
    run.manifest.set_client(client->name, false);
  }
  run.save_files(true);
  if (run.has_failed()) return run.finish();
  if (run.manifest.exists() && run.manifest.clients().empty() && !run.manifest.has_siblings()) {
    run.did(remove_program_copy(workspace.settings().state_folder, options.is_dry_run));
  }
  if (!options.is_dry_run) run.manifest.save();
  if (!options.for_user && options.clients.empty())
    remove_unused_log_folder(workspace.repository().ledger.folder, options, run);
  return run.finish();
}

}  // namespace worklog
