#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "schema/time.hpp"
#include "src/base/platform/child.hpp"
#include "src/base/platform/file.hpp"
#include "src/base/support/line_reader.hpp"
#include "src/store/git/layout.hpp"

namespace worklog {

// Asks the git program about one folder. Without git, outside a repository, or when git does not answer in
// time, the answer is "unknown", and each caller has a cautious course for that. Never ask under the writers'
// lock.
class Git {
 public:
  using Arguments = std::vector<std::string>;
  using Layout = GitLayout;

  // The usual questions take milliseconds, and clients give a hook as little as ten seconds.
  static constexpr Millis kPatience = 2 * kSecond;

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
  std::optional<std::string> ask(const Arguments& arguments, std::string_view input = {},
                                 Millis patience = kPatience);
  // For long output. Returns the exit status; nothing if git did not start, or did not finish in time.
  std::optional<int> for_each_line(const Arguments& arguments, Millis patience,
                                   const std::function<void(const Line&)>& visit);
  // Null without git. The caller keeps the deadline.
  std::unique_ptr<platform::Child> start(const Arguments& arguments, std::string_view input = {});

  // Once git has let a deadline pass, it is asked nothing more in this call, so the waits do not add up.
  bool is_silent() const { return is_silent_; }
  // Ends a call.
  void rest();

  const std::optional<Layout>& layout();
  platform::FileStamp index_stamp();
  // Some git command is changing the index or the files right now.
  bool is_index_locked();
  Head head();
  // Of HEAD, or of a ref by its whole name; empty if there is none. Only a reftable costs a process.
  std::string commit_of(const std::string& ref);
  const std::string& branch();
  // As a commit made now would name them.
  const std::string& author();

  // These start a question that is sure to come, so that git runs beside us.
  void anticipate(const Arguments& arguments);
  void anticipate_sees_change(const std::string& path) { anticipate(sees_change_question(path)); }
  void forget_sees_change(const std::string& path) { anticipated_.erase(sees_change_question(path)); }
  // Modified, or untracked and not ignored.
  bool sees_change(const std::string& path);
  // True also if git cannot say.
  bool may_track(const std::string& path);
  bool ignores(const std::string& path);

  // Our folder's counterpart in whichever worktree of this repository holds `path`.
  std::optional<std::string> counterpart_for(const std::string& path);

 private:
  std::size_t read_before(Millis deadline, const platform::Child& child, char* buffer, std::size_t capacity);
  std::string relative(const std::string& path) const { return path.substr(folder_.size() + 1); }
  Arguments sees_change_question(const std::string& path) const;

  std::string folder_;
  std::string program_;
  bool is_silent_ = false;
  std::map<Arguments, std::unique_ptr<platform::Child>> anticipated_;
  std::optional<Layout> layout_;
  std::string author_;
  std::string branch_;
  platform::FileStamp reftable_when_asked_;
};

}  // namespace worklog
