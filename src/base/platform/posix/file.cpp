#include "src/base/platform/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/stat.h>
#include <sys/syscall.h>
#endif

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "src/base/support/error.hpp"

namespace worklog::platform {
namespace {

[[noreturn]] void fail(std::string_view action, const std::string& path) {
  throw Error("cannot {} {}: {}", action, path, std::strerror(errno));
}

FileType type_of(unsigned mode) {
  if (S_ISREG(mode)) return FileType::regular;
  return S_ISDIR(mode) ? FileType::folder : FileType::other;
}

template <class Time>
std::int64_t nanoseconds(const Time& time) {
  // Unsigned, as a file may claim any date.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

// Of the path, or of the open file if the path is empty.
FileStamp stamp_at(int descriptor, const std::string& path) {
#ifdef __linux__
  // Only statx gives the time of birth. Old C libraries have no wrapper for it, and old kernels no such call.
  struct statx extended{};
  if (syscall(SYS_statx, descriptor, path.c_str(), descriptor == AT_FDCWD ? 0 : AT_EMPTY_PATH,
              STATX_BASIC_STATS | STATX_BTIME, &extended) == 0) {
    return {type_of(extended.stx_mode),
            std::uint64_t{extended.stx_dev_major} << 32 | extended.stx_dev_minor,
            extended.stx_ino,
            extended.stx_size,
            nanoseconds(extended.stx_btime),
            nanoseconds(extended.stx_mtime),
            nanoseconds(extended.stx_ctime)};
  }
  if (errno == ENOENT) return {};
#endif
  struct stat status{};
  if ((descriptor == AT_FDCWD ? stat(path.c_str(), &status) : fstat(descriptor, &status)) != 0) {
    return {.type = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? FileType::missing
                                                                                 : FileType::other};
  }
  FileStamp stamp{type_of(status.st_mode), static_cast<std::uint64_t>(status.st_dev), status.st_ino,
                  static_cast<std::uint64_t>(status.st_size)};
#ifdef __APPLE__
  stamp.born = nanoseconds(status.st_birthtimespec);
  stamp.modified = nanoseconds(status.st_mtimespec);
  stamp.changed = nanoseconds(status.st_ctimespec);
#else
  stamp.modified = nanoseconds(status.st_mtim);
  stamp.changed = nanoseconds(status.st_ctim);
#endif
  return stamp;
}

int descriptor_of(std::intptr_t handle) { return static_cast<int>(handle); }

}  // namespace

FileStamp stamp_of(const std::string& path) {
  return path.find('\0') == std::string::npos ? stamp_at(AT_FDCWD, path) : FileStamp{};
}

File::File(std::string path, Mode mode) : path_(std::move(path)) {
  // Opening a pipe would otherwise wait for its writer.
  int flags = O_CLOEXEC | O_NONBLOCK | (mode == Mode::read ? O_RDONLY : O_RDWR | O_APPEND);
  if (mode == Mode::append) flags |= O_CREAT;
  if (mode == Mode::create) flags |= O_CREAT | O_EXCL;
  handle_ = open(path_.c_str(), flags, 0666);
  if (handle_ == kClosed) fail("open", path_);
  if (stamp().type != FileType::regular) {
    close();
    throw Error("cannot open {}: it is not a regular file", path_);
  }
}

void File::close() noexcept {
  if (handle_ != kClosed) ::close(descriptor_of(handle_));
  handle_ = kClosed;
}

FileStamp File::stamp() const { return stamp_at(descriptor_of(handle_), {}); }

std::size_t File::read_at(std::uint64_t offset, char* buffer, std::size_t count) const {
  std::size_t total = 0;
  while (total < count) {
    const ssize_t got =
        pread(descriptor_of(handle_), buffer + total, count - total, static_cast<off_t>(offset + total));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read", path_);
    if (got > 0) total += static_cast<std::size_t>(got);
  }
  return total;
}

void File::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_of(handle_), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path_);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void File::truncate(std::uint64_t size) const {
  if (ftruncate(descriptor_of(handle_), static_cast<off_t>(size)) != 0) fail("shorten", path_);
}

void File::sync() const {
#ifdef __APPLE__
  // fsync alone leaves the bytes in the drive's cache; some network file systems offer nothing more.
  if (fcntl(descriptor_of(handle_), F_FULLFSYNC) != 0 && fsync(descriptor_of(handle_)) != 0)
    fail("sync", path_);
#else
  if (fdatasync(descriptor_of(handle_)) != 0) fail("sync", path_);
#endif
}

bool File::try_lock() const {
  if (flock(descriptor_of(handle_), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK && errno != EINTR) fail("lock", path_);
  return false;
}

void sync_folder(const std::string& path) {
  const int folder = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) fail("open", path);
  // EINVAL: this file system has no such operation.
  const int cause = fsync(folder) == 0 || errno == EINVAL ? 0 : errno;
  close(folder);
  errno = cause;
  if (cause != 0) fail("sync", path);
}

void rename_over(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail("replace", to);
}

std::optional<std::string> real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  if (realpath(path.c_str(), resolved.data()) == nullptr) return std::nullopt;
  return resolved.data();
}

bool is_ours_alone(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) != 0 ||
         (status.st_nlink == 1 && status.st_uid == geteuid() && status.st_gid == getegid());
}

bool is_symbolic_link(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

}  // namespace worklog::platform
