#include "src/store/code/paths.hpp"

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/text.hpp"

namespace worklog {

std::optional<std::string> path_below(std::string_view folder, std::string_view path) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  const std::string_view head = path.substr(0, folder.size());
  if (platform::kIsWindows ? ascii_lower(head) != ascii_lower(folder) : head != folder) return std::nullopt;
  const std::string_view rest = path.substr(folder.size());
  if (rest.empty() || rest == "/") return ".";
  return rest[0] == '/' ? std::optional(std::string(rest.substr(1))) : std::nullopt;
}

std::string Paths::absolute_of(const std::string& normal, const std::string& base) const {
  if (is_from_home(normal)) return normalize_path(home_ + normal.substr(1));
  // Only Windows gives two leading slashes a meaning.
  if (!platform::kIsWindows && normal.starts_with("//") && platform::exists(platform::parent_of(normal)))
    return normal.substr(1);
  return is_absolute(normal) ? normal : normalize_path(base + "/" + normal);
}

// Looking at a network share would send the user's credentials to whichever host a cloned log names.
bool Paths::is_reachable(const std::string& absolute) const {
  if (path_below(git_.folder(), absolute)) return true;
  return !absolute.starts_with("//") && has_drive(absolute) == platform::kIsWindows;
}

std::optional<std::string> Paths::inside(const std::string& absolute) {
  if (!is_reachable(absolute)) return std::nullopt;
  // A worktree may lie inside the root, so it is asked about first.
  if (const auto root = git_.counterpart_for(absolute)) {
    if (auto below = path_below(*root, absolute)) return below;
  }
  if (auto below = path_below(git_.folder(), absolute)) return below;
  // The root may have been reached through a symbolic link, and the file may be gone.
  const auto existing = nearest_holder(platform::parent_of(absolute), {"."});
  const auto real = existing ? platform::real_path(*existing) : std::nullopt;
  if (!existing || !real) return std::nullopt;
  return path_below(git_.folder(), normalize_path(*real + "/" + absolute.substr(existing->size())));
}

std::string Paths::fold(std::string_view given, const std::string& working_folder) {
  given = trim(given);
  if (is_url(given)) return std::string(given);
  const std::string normal = normalize_path(given);
  std::string absolute = absolute_of(normal, git_.folder());
  if (!working_folder.empty() && !is_absolute(normal) && !platform::exists(absolute)) {
    std::string nearby = absolute_of(normal, working_folder);
    if (platform::exists(nearby)) absolute = std::move(nearby);
  }
  const auto relative = inside(absolute);
  return relative ? *relative : fold_outside(absolute);
}

std::string Paths::fold_outside(const std::string& absolute) const {
  const auto below = home_ == "/" ? std::nullopt : path_below(home_, absolute);
  if (!below) return absolute;
  return *below == "." ? "~" : "~/" + *below;
}

std::optional<std::string> Paths::locate(std::string_view stored) const {
  if (is_url(stored)) return std::nullopt;
  const std::string normal = normalize_path(stored);
  if (is_absolute(normal)) return is_reachable(normal) ? std::optional(normal) : std::nullopt;
  return absolute_of(normal, git_.folder());
}

}  // namespace worklog
