#include "src/base/platform/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "src/base/support/error.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace worklog::platform {
namespace {

struct Pipe {
  std::array<int, 2> ends{-1, -1};

  Pipe() {
    if (pipe(ends.data()) != 0) throw Error("cannot make a pipe: {}", std::strerror(errno));
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends) {
      if (end >= 0) close(end);
    }
  }
};

}  // namespace

Child::Child(const std::vector<std::string>& arguments, std::string_view input) {
  const Pipe to_child;
  Pipe from_child;
  if (!input.empty() && write(to_child.ends[1], input.data(), input.size()) < 0) {
    throw Error("cannot write to {}: {}", arguments.front(), std::strerror(errno));
  }
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, to_child.ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, from_child.ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t process = 0;
  const int cause = posix_spawn(&process, argv.front(), &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (cause != 0) throw Error("cannot start {}: {}", arguments.front(), std::strerror(cause));
  process_ = process;
  output_ = std::exchange(from_child.ends[0], -1);
}

std::size_t Child::read(char* buffer, std::size_t capacity) const {
  for (;;) {
    const ssize_t count = ::read(static_cast<int>(output_), buffer, capacity);
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) return 0;
  }
}

bool Child::speaks_within(int patience) const {
  pollfd waiting{.fd = static_cast<int>(output_), .events = POLLIN, .revents = 0};
  int ready = 0;
  while ((ready = poll(&waiting, 1, patience)) < 0 && errno == EINTR) {
  }
  return ready > 0;
}

void Child::kill() const {
  if (process_ != 0) ::kill(static_cast<pid_t>(process_), SIGKILL);
}

int Child::wait() noexcept {
  if (process_ == 0) return status_;
  close(static_cast<int>(output_));
  int status = 0;
  while (waitpid(static_cast<pid_t>(process_), &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return status_;
}

void withhold_from_children(const char* name) { unsetenv(name); }

}  // namespace worklog::platform
