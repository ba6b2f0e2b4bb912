#include "src/service/settings.hpp"

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/store/code/paths.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {
namespace {

std::string variable(const char* name) { return std::string(trim(platform::environment(name))); }

// No shell stands between a client's settings and us, so a ~ arrives as typed.
std::string expanded(const std::string& path, const std::string& home) {
  return normalize_path(
      platform::absolute_path(path == "~" || path.starts_with("~/") ? home + path.substr(1) : path));
}

}  // namespace

Settings settings_from_environment() {
  const std::string home = normalize_path(platform::home_folder());
  const std::string state_folder = variable("WORKLOG_HOME");
  const std::string records_reads = ascii_lower(variable("WORKLOG_RECORD_READS"));
  Settings settings{
      .root = variable("WORKLOG_ROOT"),
      .working_folder = normalize_path(platform::working_directory()),
      .home = home,
      .state_folder = expanded(state_folder.empty() ? platform::default_state_folder() : state_folder, home),
      .languages = variable("WORKLOG_LANGUAGES"),
      .receiver_url = variable("WORKLOG_URL"),
      .api_key = variable("WORKLOG_API_KEY"),
      .records_reads = records_reads != "0" && records_reads != "false",
      .clock = platform::now};
  for (const char* name : {"WORKLOG_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"}) {
    if (settings.session.empty()) settings.session = variable(name);
  }
  return settings;
}

std::string find_root(const Settings& settings) {
  if (!settings.root.empty()) {
    const auto root = platform::real_path(expanded(settings.root, settings.home));
    if (!root || !platform::is_folder(*root))
      throw Error("--root (or WORKLOG_ROOT) names {}, which is not a folder", in_quotes(settings.root));
    return *root;
  }
  const std::string start = platform::real_path(settings.working_folder).value_or(settings.working_folder);
  const std::string home = platform::real_path(settings.home).value_or(settings.home);
  const auto is_off_limits = [&](const std::string& folder) {
    return folder == home || platform::parent_of(folder) == folder;
  };
  std::string root = nearest_holder(start, {".git", kFolderName}).value_or(start);
  if (is_off_limits(root)) root = start;  // People keep their dotfiles in a repository at home.
  if (is_off_limits(root)) {
    throw Error(
        "the log would go in {}, which is the home folder or the system's root. Start worklog in a "
        "repository, or "
        "name one with --root DIR (or WORKLOG_ROOT)",
        root);
  }
  return root;
}

}  // namespace worklog
