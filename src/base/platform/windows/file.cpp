#include "src/base/platform/file.hpp"

#include "src/base/platform/system.hpp"
#include "src/base/platform/windows/win32.hpp"
#include "src/base/support/error.hpp"

namespace worklog::platform {
namespace {

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t kLargestTransfer = std::size_t{1} << 30;

[[noreturn]] void fail(std::string_view action, const std::string& path) {
  throw Error("cannot {} {}: {}", action, path, last_error_text());
}

// Virus scanners, editors and git hold files for a moment without sharing them.
template <class Attempt>
bool persist(Attempt attempt) {
  for (DWORD pause = 1; !attempt(); pause *= 2) {
    const DWORD cause = GetLastError();
    if (pause > 512 || (cause != ERROR_SHARING_VIOLATION && cause != ERROR_ACCESS_DENIED)) return false;
    Sleep(pause);
  }
  return true;
}

HANDLE open_for_asking(const std::string& path) {
  return CreateFileW(wide_path(path).c_str(), FILE_READ_ATTRIBUTES, kShareAll, nullptr, OPEN_EXISTING,
                     FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

std::int64_t nanoseconds_of(LARGE_INTEGER ticks) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(ticks.QuadPart - kTicksBeforeEpoch) * 100);
}

FileStamp stamp_by_handle(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION identity{};
  FILE_BASIC_INFO times{};
  if (GetFileType(handle) != FILE_TYPE_DISK || GetFileInformationByHandle(handle, &identity) == 0 ||
      GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times) == 0) {
    return {.type = FileType::other};
  }
  // NTFS never reuses a file's index, so no time of birth is needed.
  return {.type = (identity.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileType::folder
                                                                              : FileType::regular,
          .device = identity.dwVolumeSerialNumber,
          .inode = std::uint64_t{identity.nFileIndexHigh} << 32 | identity.nFileIndexLow,
          .size = std::uint64_t{identity.nFileSizeHigh} << 32 | identity.nFileSizeLow,
          .modified = nanoseconds_of(times.LastWriteTime),
          .changed = nanoseconds_of(times.ChangeTime)};
}

OVERLAPPED position(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

}  // namespace

FileStamp stamp_of(const std::string& path) {
  if (path.find('\0') != std::string::npos) return {};
  const OwnedHandle file(open_for_asking(path));
  if (file.is_open()) return stamp_by_handle(file.value);
  const DWORD cause = GetLastError();
  return {.type = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION ? FileType::other
                                                                                   : FileType::missing};
}

File::File(std::string path, Mode mode) : path_(std::move(path)) {
  DWORD disposition = OPEN_EXISTING;
  if (mode == Mode::append) disposition = OPEN_ALWAYS;
  if (mode == Mode::create) disposition = CREATE_NEW;
  const bool is_open = persist([&] {
    handle_ = reinterpret_cast<std::intptr_t>(CreateFileW(
        wide_path(path_).c_str(), mode == Mode::read ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE, kShareAll,
        nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
    return handle_ != kClosed;
  });
  if (!is_open) fail("open", path_);
  if (stamp().type != FileType::regular) {
    close();
    throw Error("cannot open {}: it is not a regular file", path_);
  }
}

void File::close() noexcept {
  if (handle_ != kClosed) CloseHandle(handle_of(handle_));
  handle_ = kClosed;
}

FileStamp File::stamp() const { return stamp_by_handle(handle_of(handle_)); }

std::size_t File::read_at(std::uint64_t offset, char* buffer, std::size_t count) const {
  std::size_t total = 0;
  for (DWORD got = 1; total < count && got > 0; total += got) {
    OVERLAPPED place = position(offset + total);
    if (ReadFile(handle_of(handle_), buffer + total,
                 static_cast<DWORD>(std::min(count - total, kLargestTransfer)), &got, &place) != 0)
      continue;
    if (GetLastError() != ERROR_HANDLE_EOF) fail("read", path_);
    got = 0;
  }
  return total;
}

void File::append(std::string_view bytes) const {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    OVERLAPPED at_end = position(~std::uint64_t{0});
    const auto count = static_cast<DWORD>(std::min(bytes.size(), kLargestTransfer));
    if (WriteFile(handle_of(handle_), bytes.data(), count, &written, &at_end) == 0) fail("write", path_);
  }
}

void File::truncate(std::uint64_t size) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  if (SetFileInformationByHandle(handle_of(handle_), FileEndOfFileInfo, &end, sizeof end) == 0)
    fail("shorten", path_);
}

void File::sync() const {
  if (FlushFileBuffers(handle_of(handle_)) == 0) fail("sync", path_);
}

bool File::try_lock() const {
  // Windows' locks stop readers too, so the byte that is locked lies far past any content.
  OVERLAPPED place = position(std::uint64_t{1} << 62);
  if (LockFileEx(handle_of(handle_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) !=
      0)
    return true;
  if (GetLastError() != ERROR_LOCK_VIOLATION) fail("lock", path_);
  return false;
}

// NTFS commits a file's name along with the file, so there is nothing more to do.
void sync_folder(const std::string& /*path*/) {}

void rename_over(const std::string& from, const std::string& to) {
  const auto move = [](const std::string& source, const std::string& target) {
    return MoveFileExW(wide_path(source).c_str(), wide_path(target).c_str(),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
  };
  if (persist([&] { return move(from, to); })) return;
  // A running program cannot be replaced, but it can be renamed. No other file may be absent even for a
  // moment.
  if (!to.ends_with(kProgramSuffix) || !move(to, to + ".old") || !move(from, to)) fail("replace", to);
}

std::optional<std::string> real_path(const std::string& path) {
  const OwnedHandle file(open_for_asking(path));
  if (!file.is_open()) return std::nullopt;
  const std::wstring resolved = filled_by(
      [&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(file.value, buffer, size, 0); });
  return resolved.empty() ? path : narrow_path(resolved);
}

// A new file takes its folder's permissions here, whoever makes it.
bool is_ours_alone(const std::string& path) {
  const OwnedHandle file(open_for_asking(path));
  BY_HANDLE_FILE_INFORMATION identity{};
  return !file.is_open() || GetFileInformationByHandle(file.value, &identity) == 0 ||
         identity.nNumberOfLinks <= 1;
}

bool is_symbolic_link(const std::string& path) {
  // Junctions count. Other reparse points, such as OneDrive's, do not lead elsewhere.
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(wide_path(path).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(found.dwReserved0) != 0;
}

}  // namespace worklog::platform
