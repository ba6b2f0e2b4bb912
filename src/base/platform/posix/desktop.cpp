#include "src/base/platform/desktop.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "src/base/platform/system.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace worklog::platform {

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool open_in_browser(const std::string& address) {
#ifdef __APPLE__
  std::string opener = find_program("open");
#else
  std::string opener = find_program("xdg-open");
#endif
  if (opener.empty()) return false;
  std::string argument = address;
  const std::array<char*, 3> argv{opener.data(), argument.data(), nullptr};

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  // In a process group of its own, or the Ctrl-C that stops worklog would close the browser.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int cause = posix_spawn(&process, opener.c_str(), &streams, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  return cause == 0;
}

}  // namespace worklog::platform
