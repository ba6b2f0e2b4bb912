#include "src/store/git/git.hpp"

#include <fmt/core.h>

#include <mutex>

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

// Started from another repository's git hook, we inherit variables that would point git there.
void forget_other_repository() {
  for (const char* name :
       {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE",
        "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
        "GIT_PREFIX", "GIT_NAMESPACE", "GIT_CONFIG", "GIT_LITERAL_PATHSPECS"}) {
    platform::withhold_from_children(name);
  }
}

}  // namespace

bool Git::is_installed() {
  if (program_.empty()) program_ = platform::find_program("git");
  return !program_.empty();
}

bool Git::is_repository() const { return nearest_holder(folder_, {".git"}).has_value(); }

std::unique_ptr<platform::Child> Git::start(const Arguments& arguments, std::string_view input) {
  if (is_silent_) return nullptr;
  if (auto started = anticipated_.extract(arguments)) return std::move(started.mapped());
  if (!is_repository() || !is_installed()) return nullptr;
  static std::once_flag once;
  std::call_once(once, forget_other_repository);
  Arguments command{program_, "--no-optional-locks", "-C", folder_};
  command.insert(command.end(), arguments.begin(), arguments.end());
  try {
    return std::make_unique<platform::Child>(command, input);
  } catch (const Error&) {
    return nullptr;
  }
}

std::size_t Git::read_before(Millis deadline, const platform::Child& child, char* buffer,
                             std::size_t capacity) {
  const Millis left = deadline - platform::steady_now();
  is_silent_ = left <= 0 || !child.speaks_within(static_cast<int>(left));
  return is_silent_ ? 0 : child.read(buffer, capacity);
}

std::optional<std::string> Git::ask(const Arguments& arguments, std::string_view input, Millis patience) {
  const auto child = start(arguments, input);
  if (!child) return std::nullopt;
  const Millis deadline = platform::steady_now() + patience;
  std::string output;
  std::string piece(16384, '\0');
  while (const std::size_t count = read_before(deadline, *child, piece.data(), piece.size()))
    output.append(piece, 0, count);
  if (is_silent_ || child->wait() != 0) return std::nullopt;
  if (output.ends_with('\n')) output.pop_back();
  return output;
}

std::optional<int> Git::for_each_line(const Arguments& arguments, Millis patience,
                                      const std::function<void(const Line&)>& visit) {
  const auto child = start(arguments);
  if (!child) return std::nullopt;
  const Millis deadline = platform::steady_now() + patience;
  LineReader reader(
      [&](char* buffer, std::size_t capacity) { return read_before(deadline, *child, buffer, capacity); });
  for (Line line; reader.next(line) && !is_silent_;) visit(line);
  return is_silent_ ? std::nullopt : std::optional(child->wait());
}

void Git::rest() {
  anticipated_.clear();
  is_silent_ = false;
}

void Git::anticipate(const Arguments& arguments) {
  auto child = start(arguments);
  anticipated_[arguments] = std::move(child);
}

const std::optional<Git::Layout>& Git::layout() {
  if (!layout_ || !platform::is_folder(layout_->git_folder)) layout_ = read_layout(folder_);
  return layout_;
}

platform::FileStamp Git::index_stamp() {
  const auto& known = layout();
  return known ? platform::stamp_of(known->git_folder + "/index") : platform::FileStamp{};
}

bool Git::is_index_locked() {
  const auto& known = layout();
  return known && platform::exists(known->git_folder + "/index.lock");
}

Git::Head Git::head() {
  // Before the first commit there is a branch, and nothing on it.
  return {.branch = branch(),
          .commit = ask({"rev-parse", "--verify", "--quiet", "HEAD"}).value_or("").substr(0, 12)};
}

std::string Git::commit_of(const std::string& ref) {
  const auto& known = layout();
  if (!known) return {};
  return known->has_reftable() ? ask({"rev-parse", "--verify", "--quiet", ref}).value_or("")
                               : read_ref(*known, ref);
}

const std::string& Git::branch() {
  const auto& known = layout();
  if (!known) return branch_;
  if (auto read = read_branch(known->git_folder)) {
    reftable_when_asked_ = {};
    return branch_ = std::move(*read);
  }
  if (const auto stamp = platform::stamp_of(known->git_folder + "/reftable/tables.list");
      stamp != reftable_when_asked_) {
    branch_ = ask({"branch", "--show-current"}).value_or("");
    reftable_when_asked_ = stamp;
  }
  return branch_;
}

const std::string& Git::author() {
  if (!author_.empty()) return author_;
  // Git refuses to name anyone who has no address, but the name is all that we need.
  const auto identity =
      ask({"-c", "user.useConfigOnly=true", "-c", "user.email=-", "var", "GIT_AUTHOR_IDENT"});
  if (identity) author_ = trim(std::string_view(*identity).substr(0, identity->rfind('<')));
  return author_;
}

Git::Arguments Git::sees_change_question(const std::string& path) const {
  return {"ls-files", "--modified", "--others", "--exclude-standard", "--", relative(path)};
}

bool Git::sees_change(const std::string& path) {
  return !ask(sees_change_question(path)).value_or("").empty();
}

bool Git::may_track(const std::string& path) {
  return is_repository() && !ask({"ls-files", "--", relative(path)}).value_or("unknown").empty();
}

bool Git::ignores(const std::string& path) {
  return ask({"check-ignore", "--quiet", "--", relative(path)}).has_value();
}

std::optional<std::string> Git::counterpart_for(const std::string& path) {
  const auto top = nearest_holder(path, {".git"});
  if (!top) return std::nullopt;
  if (top == nearest_holder(folder_, {".git"})) return folder_;
  const auto& ours = layout();
  const auto theirs = read_layout(*top);
  if (!ours || !theirs || theirs->common_folder != ours->common_folder) return std::nullopt;
  return ours->prefix.empty() ? *top : *top + "/" + ours->prefix.substr(0, ours->prefix.size() - 1);
}

}  // namespace worklog
