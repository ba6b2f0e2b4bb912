#include "src/store/git/tree.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

using Blobs = std::map<std::string_view, std::string>;

// Well inside the shortest limit on a command line, which is Windows'.
constexpr std::size_t kArgumentBytes = 24'000;

bool is_ours(std::string_view path) { return path.starts_with(".worklog/"); }

bool hash_files(Git& git, const std::vector<std::string_view>& paths, Blobs& blobs) {
  for (std::size_t next = 0; next < paths.size();) {
    const std::size_t first = next;
    Git::Arguments question{"hash-object", "--"};
    for (std::size_t bytes = 0; next < paths.size() && bytes < kArgumentBytes; ++next) {
      question.emplace_back(paths[next]);
      bytes += paths[next].size() + 3;
    }
    const std::string answer = git.ask(question).value_or("");
    const auto ids = split(answer, '\n');
    if (ids.size() != next - first) return false;
    for (std::size_t i = 0; i < ids.size(); ++i) blobs[paths[first + i]] = ids[i];
  }
  return true;
}

// What `git add` would store for a link or a nested repository; nothing for anything else.
std::optional<std::string> special_blob(Git& git, const std::string& path) {
  if (platform::is_symbolic_link(path))
    return git.ask({"hash-object", "--stdin"}, platform::link_target(path));
  if (platform::exists(path + "/.git")) return Git(path).ask({"rev-parse", "HEAD"});
  return std::nullopt;
}

}  // namespace

std::optional<std::string> working_tree_hash(Git& git) {
  const auto index = git.ask({"ls-files", "-z", "--stage"});
  const auto changes = git.ask({"ls-files", "-z", "--modified", "--others", "--exclude-standard"});
  if (!index || !changes) return std::nullopt;

  Blobs blobs;
  for (const std::string_view row : split(*index, '\0')) {  // MODE BLOB STAGE<tab>PATH
    const std::size_t tab = row.find('\t');
    const auto columns = split(row.substr(0, tab), ' ');
    if (columns.size() == 3 && !is_ours(row.substr(tab + 1))) blobs[row.substr(tab + 1)] = columns[1];
  }
  std::vector<std::string_view> files;
  for (std::string_view path : split(*changes, '\0')) {
    if (is_ours(path)) continue;
    if (path.ends_with('/')) path.remove_suffix(1);
    blobs.erase(path);
    const std::string absolute = fmt::format("{}/{}", git.folder(), path);
    if (auto blob = special_blob(git, absolute)) {
      blobs[path] = std::move(*blob);
    } else if (platform::is_file(absolute)) {
      files.push_back(path);
    }
  }
  if (!hash_files(git, files, blobs)) return std::nullopt;

  std::string listing;
  for (const auto& [path, blob] : blobs) listing.append(path).append(1, '\0').append(blob).append(1, '\n');
  return format_hash(hash_bytes(listing));
}

}  // namespace worklog
