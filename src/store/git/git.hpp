#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/base/platform/child.hpp"
#include "src/base/platform/file.hpp"

namespace worklog {

// The nearest folder at or above `path` that holds one of these names.
std::optional<std::string> nearest_holder(std::string path, std::initializer_list<std::string_view> names);

// Asks the git program about one folder. Without git, or outside a repository, every answer is "unknown".
class Git {
 public:
  using Arguments = std::vector<std::string>;

  struct Layout {
    std::string git_folder;
    std::string common_folder;  // Shared by all worktrees.
    std::string prefix;         // From the worktree's top to our folder: empty, or ending in a slash.
  };
  struct Head {
    std::string branch;
    std::string commit;
  };

  explicit Git(std::string folder) : folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }
  bool is_installed();
  // Whether a .git stands at or above the folder, which can be told without git.
  bool is_repository() const;

  // The output, less its last newline; nothing if git failed.
  std::optional<std::string> ask(const Arguments& arguments, std::string_view input = {});
  // Null without git.
  std::unique_ptr<platform::Child> start(const Arguments& arguments, std::string_view input = {});

  // These start a question that is sure to come, so that git runs beside us.
  void anticipate_layout();
  void anticipate_sees_change(const std::string& path);
  void forget_anticipated() { anticipated_.clear(); }

  const std::optional<Layout>& layout();
  platform::FileStamp index_stamp();
  Head head();
  const std::string& branch();
  const std::string& author();

  // Modified, or untracked and not ignored.
  bool sees_change(const std::string& path);
  // True also if git cannot say.
  bool may_track(const std::string& path);
  bool ignores(const std::string& path);

  // Our folder's counterpart in whichever worktree of this repository holds `path`.
  std::optional<std::string> counterpart_for(const std::string& path);

 private:
  void anticipate(const Arguments& arguments);
  std::string relative(const std::string& path) const { return path.substr(folder_.size() + 1); }
  Arguments sees_change_question(const std::string& path) const;

  std::string folder_;
  std::string program_;
  std::map<Arguments, std::unique_ptr<platform::Child>> anticipated_;
  std::optional<Layout> layout_;
  std::optional<std::string> author_;
  std::string branch_;
  std::vector<platform::FileStamp> branch_stamps_;
  std::map<std::pair<std::string, std::int64_t>, bool> is_our_worktree_;
};

}  // namespace worklog
