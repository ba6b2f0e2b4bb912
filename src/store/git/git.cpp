#include "src/store/git/git.hpp"

#include <fmt/core.h>

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

Git::Arguments layout_question() {
  return {"rev-parse", "--absolute-git-dir", "--git-common-dir", "--show-prefix"};
}

std::string branch_of(std::string_view reference) {
  constexpr std::string_view kHeads = "refs/heads/";
  return std::string(reference.starts_with(kHeads) ? reference.substr(kHeads.size()) : "");
}

}  // namespace

std::optional<std::string> nearest_holder(std::string path, std::initializer_list<std::string_view> names) {
  for (;;) {
    for (const std::string_view name : names) {
      if (platform::exists(fmt::format("{}{}{}", path, path.ends_with('/') ? "" : "/", name))) return path;
    }
    std::string parent = platform::parent_of(path);
    if (parent.empty() || parent == path) return std::nullopt;
    path = std::move(parent);
  }
}

bool Git::is_installed() {
  if (program_.empty()) program_ = platform::find_program("git");
  return !program_.empty();
}

bool Git::is_repository() const { return nearest_holder(folder_, {".git"}).has_value(); }

std::unique_ptr<platform::Child> Git::start(const Arguments& arguments, std::string_view input) {
  if (auto started = anticipated_.extract(arguments)) return std::move(started.mapped());
  if (!is_repository() || !is_installed()) return nullptr;
  Arguments command{program_, "--no-optional-locks", "-C", folder_};
  command.insert(command.end(), arguments.begin(), arguments.end());
  try {
    return std::make_unique<platform::Child>(command, input);
  } catch (const Error&) {
    return nullptr;
  }
}

std::optional<std::string> Git::ask(const Arguments& arguments, std::string_view input) {
  const auto child = start(arguments, input);
  if (!child) return std::nullopt;
  std::string output = child->read_all();
  if (child->wait() != 0) return std::nullopt;
  if (output.ends_with('\n')) output.pop_back();
  return output;
}

void Git::anticipate(const Arguments& arguments) {
  auto child = start(arguments);
  anticipated_[arguments] = std::move(child);
}

void Git::anticipate_layout() {
  if (!layout_) anticipate(layout_question());
}

void Git::anticipate_sees_change(const std::string& path) { anticipate(sees_change_question(path)); }

const std::optional<Git::Layout>& Git::layout() {
  if (layout_) return layout_;
  const std::string answer = ask(layout_question()).value_or("");
  const auto lines = split(answer, '\n');
  if (lines.size() < 2) return layout_;
  const bool is_absolute = lines[1].starts_with('/') || lines[1].substr(1).starts_with(":/");
  const std::string common = is_absolute ? std::string(lines[1]) : fmt::format("{}/{}", folder_, lines[1]);
  layout_ = {.git_folder = std::string(lines[0]),
             .common_folder = platform::real_path(common).value_or(common),
             .prefix = std::string(lines.size() > 2 ? lines[2] : "")};
  return layout_;
}

platform::FileStamp Git::index_stamp() {
  const auto& known = layout();
  return known ? platform::stamp_of(known->git_folder + "/index") : platform::FileStamp{};
}

Git::Head Git::head() {
  const std::string answer = ask({"rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"}).value_or("");
  const auto lines = split(answer, '\n');
  if (lines.size() >= 2)
    return {.branch = branch_of(lines[1]), .commit = std::string(lines[0].substr(0, 12))};
  // Before the first commit there is a branch, and nothing on it.
  return {.branch = branch_of(ask({"symbolic-ref", "--quiet", "HEAD"}).value_or("")), .commit = {}};
}

const std::string& Git::branch() {
  const auto& known = layout();
  if (!known) return branch_;
  std::vector stamps{platform::stamp_of(known->git_folder + "/HEAD"),
                     platform::stamp_of(known->git_folder + "/reftable")};
  if (stamps != branch_stamps_) branch_ = head().branch;
  branch_stamps_ = std::move(stamps);
  return branch_;
}

const std::string& Git::author() {
  if (!author_ || author_->empty()) author_ = ask({"config", "user.name"}).value_or("");
  return *author_;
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
  if (!ours) return std::nullopt;
  // By birth as well as by name, since a removed worktree's folder may come back as something else.
  const auto [known, is_new] =
      is_our_worktree_.try_emplace({*top, platform::stamp_of(*top + "/.git").born}, false);
  if (is_new) {
    Git other(*top);
    const auto& theirs = other.layout();
    known->second = theirs && theirs->common_folder == ours->common_folder;
  }
  if (!known->second) return std::nullopt;
  return ours->prefix.empty() ? *top : *top + "/" + ours->prefix.substr(0, ours->prefix.size() - 1);
}

}  // namespace worklog
