#include "src/store/git/branch_changes.hpp"

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/text.hpp"

namespace worklog {

std::string default_base(Git& git) {
  const auto& layout = git.layout();
  if (!layout) return {};
  std::vector<std::string> remotes = platform::names_in(layout->common_folder + "/refs/remotes");
  remotes.insert(remotes.begin(), "origin");
  for (const std::string& remote : remotes) {
    if (const std::string head = "refs/remotes/" + remote + "/HEAD"; !git.commit_of(head).empty()) {
      const std::string target = read_symbolic_ref(layout->common_folder + "/" + head);
      return (target.starts_with("refs/remotes/") ? target : head).substr(13);
    }
  }
  for (const char* name : {"main", "master", "trunk", "develop"}) {
    if (!git.commit_of(std::string("refs/heads/") + name).empty()) return name;
    // A checkout made for CI has the remote's branches and none of its own.
    if (!git.commit_of(std::string("refs/remotes/origin/") + name).empty())
      return std::string("origin/") + name;
  }
  return {};
}

// `git diff` would rewrite the index. This does not, and with --numstat it too leaves out a file that was
// only touched.
Git::Arguments BranchChanges::question() {
  if (!base_) base_ = default_base(git_);
  Git::Arguments arguments{"diff-index", "--numstat",    "-z",
                           "--relative", "--no-renames", "--ignore-submodules"};
  if (!base_->empty()) arguments.emplace_back("--merge-base");
  arguments.insert(arguments.end(),
                   {"--end-of-options", base_->empty() ? "HEAD" : *base_, "--", ":!.worklog"});
  return arguments;
}

std::vector<std::string> BranchChanges::files() {
  auto answer = git_.ask(question(), {}, Git::kPatience / 2);
  if (!answer && !git_.is_silent() && base_ != "") {
    base_ = "";
    answer = git_.ask(question(), {}, Git::kPatience / 2);
    base_.reset();
  }
  std::vector<std::string> paths;
  if (!answer) return paths;
  for (const std::string_view row : split(*answer, '\0'))  // ADDED<tab>REMOVED<tab>PATH
    paths.emplace_back(row.substr(row.find('\t', row.find('\t') + 1) + 1));
  return paths;
}

}  // namespace worklog
