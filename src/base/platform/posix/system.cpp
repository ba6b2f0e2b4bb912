#include "src/base/platform/system.hpp"

#include <poll.h>
#include <pwd.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "src/base/platform/file.hpp"
#include "src/base/support/text.hpp"

namespace worklog::platform {
namespace {

// A client may hand over streams that do not block.
bool is_worth_retrying(int descriptor, short readiness) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd waiting{.fd = descriptor, .events = readiness, .revents = 0};
  return poll(&waiting, 1, -1) >= 0 || errno == EINTR;
}

std::tm local_time(Millis instant) {
  const std::time_t seconds = instant / kSecond;
  std::tm local{};
  tzset();
  localtime_r(&seconds, &local);
  return local;
}

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the size limit must fail and be rolled back, not kill us.
  std::signal(SIGCHLD, SIG_DFL);  // Were it inherited as ignored, git's exit status would be lost.
#ifdef __GLIBC__
  // A heap for each thread would reserve 64 MB apiece, which counts against a limit on memory.
  mallopt(M_ARENA_MAX, 1);
#endif
  return {argv + 1, argv + argc};
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string home_folder() {
  if (std::string home = environment("HOME"); !home.empty()) return home;
  const passwd* user = getpwuid(getuid());
  return user == nullptr ? "/" : user->pw_dir;
}

std::string default_state_folder() { return home_folder() + "/.local/state/worklog"; }
std::string user_program_folder() { return home_folder() + "/.local/bin"; }

#ifdef __APPLE__
std::string own_program_path() {
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return real_path(path.data()).value_or("");
}
#else
std::string own_program_path() { return real_path("/proc/self/exe").value_or(""); }
#endif

std::string shell_word(const std::string& path) {
  const auto is_plain = [](char c) { return is_ascii_alnum(c) || is_one_of(c, "/._-+@"); };
  const bool is_from_home = path.starts_with("~/");
  const std::string rest = path.substr(is_from_home ? 1 : 0);
  if (std::ranges::all_of(rest, is_plain)) return is_from_home ? "\"$HOME" + rest + '"' : rest;
  return (is_from_home ? "\"$HOME\"'" : "'") + replace_all(rest, "'", R"('\'')") + "'";
}

bool is_terminal(Stream stream) { return isatty(static_cast<int>(stream)) == 1; }

std::size_t read_input(char* buffer, std::size_t capacity) {
  for (;;) {
    const ssize_t count = read(STDIN_FILENO, buffer, capacity);
    if (count >= 0) return static_cast<std::size_t>(count);
    if (!is_worth_retrying(STDIN_FILENO, POLLIN)) return 0;
  }
}

bool write_to(Stream stream, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(static_cast<int>(stream), bytes.data(), bytes.size());
    if (count < 0 && !is_worth_retrying(static_cast<int>(stream), POLLOUT)) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

Millis utc_offset(Millis instant) { return local_time(instant).tm_gmtoff * kSecond; }

std::string zone_name(Millis instant) {
  std::string name = environment("TZ");
  if (name.empty() || name.starts_with(':')) name = name.size() > 1 ? name.substr(1) : "/etc/localtime";
  if (name.starts_with('/')) {
    const std::string file = real_path(name).value_or("");
    const std::size_t database = file.find("zoneinfo");
    name = database == std::string::npos ? "" : file.substr(file.find('/', database) + 1);
  }
  const char* abbreviation = local_time(instant).tm_zone;
  return name.empty() && abbreviation != nullptr ? abbreviation : name;
}

}  // namespace worklog::platform
