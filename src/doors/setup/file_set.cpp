#include "src/doors/setup/file_set.hpp"

#include <algorithm>
#include <set>

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/store/code/paths.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {
namespace {

constexpr std::size_t kLargestFile = std::size_t{64} << 20;

// A dotfile that is a link to a user's collection must stay a link.
std::string target_of(const std::string& path) { return platform::real_path(path).value_or(path); }

// The lines of `text` that `other` does not have as often.
std::string lines_only_in(std::string_view text, std::string_view other, char sign) {
  const auto others = split(other, '\n');
  std::multiset<std::string_view> unmatched(others.begin(), others.end());
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    if (unmatched.extract(line).empty()) {
      lines += fmt::format("    {} {}{}\n", sign,
                           std::string(std::min(line.find_first_not_of(" \t"), line.size()), ' '),
                           one_line(line, 400));
    }
  }
  return lines;
}

}  // namespace

bool FileSet::exists(const std::string& path) const {
  const auto draft = drafts_.find(target_of(path));
  return draft == drafts_.end() ? platform::exists(path) : draft->second.after.has_value();
}

std::string FileSet::original(const std::string& path) {
  try {
    return open(path).before.value_or("");
  } catch (const Error&) {
    return {};
  }
}

FileSet::Pending& FileSet::open(const std::string& path) {
  if (!boundary_.empty() && path_below(boundary_, path)) require_inside(boundary_, path);
  const std::string target = target_of(path);
  if (const auto known = drafts_.find(target); known != drafts_.end()) return known->second;
  if (platform::is_symbolic_link(target)) throw Error("it is a symbolic link to nothing");
  const std::optional<std::string> text = platform::read_file(target, kLargestFile);
  if (text && text->find('\0') != std::string::npos) throw Error("it is not UTF-8 text");
  return drafts_[target] = {.path = target, .before = text, .after = text};
}

std::vector<const FileSet::Pending*> FileSet::changed() const {
  std::vector<const Pending*> drafts;
  for (const auto& [path, draft] : drafts_) {
    if (draft.is_changed()) drafts.push_back(&draft);
  }
  return drafts;
}

void save(const FileSet::Pending& draft) {
  if (platform::read_file(draft.path, kLargestFile) != draft.before)
    throw Error("it changed just now; run this again");
  if (!draft.after) {
    if (!platform::remove_path(draft.path)) throw Error("it could not be removed");
    return;
  }
  platform::make_folders(platform::parent_of(draft.path));
  platform::replace_file(draft.path, *draft.after, platform::Durability::synced);
}

std::string describe_change(const FileSet::Pending& draft) {
  const std::string before = draft.before.value_or("");
  const std::string after = draft.after.value_or("");
  return lines_only_in(before, after, '-') + lines_only_in(after, before, '+');
}

}  // namespace worklog
