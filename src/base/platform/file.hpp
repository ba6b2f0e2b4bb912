#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Paths are UTF-8 with forward slashes on every system. A failure throws Error, naming the path and the
// cause.
namespace worklog::platform {

enum class FileType : std::uint8_t { missing, regular, folder, other };

struct FileStamp {
  FileType type = FileType::missing;  // `other` also when the system refuses to say.
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  // Nanoseconds since the epoch.
  std::int64_t born = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;

  bool operator==(const FileStamp&) const = default;
  // Inode numbers get reused at once, so the time of birth takes part.
  bool is_same_file(const FileStamp& other) const {
    return type == other.type && device == other.device && inode == other.inode && born == other.born;
  }
};

// Follows symbolic links, and never throws.
FileStamp stamp_of(const std::string& path);

// An open regular file. It never stops another process from replacing or removing the path.
class File {
 public:
  enum class Mode : std::uint8_t {
    read,
    append,  // Also reads, and creates the file if need be.
    extend,  // As append, but the file must exist.
    create,  // As append, but the file must be new.
  };

  File(std::string path, Mode mode);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& path() const { return path_; }
  FileStamp stamp() const;
  // Fewer bytes than asked for only at the end of the file.
  std::size_t read_at(std::uint64_t offset, char* buffer, std::size_t count) const;
  void append(std::string_view bytes) const;
  void truncate(std::uint64_t size) const;
  void sync() const;
  // An exclusive lock that the system drops when the file is closed or its process dies.
  bool try_lock() const;

 private:
  void close() noexcept;

  static constexpr std::intptr_t kClosed = -1;
  std::string path_;
  std::intptr_t handle_ = kClosed;
};

// Makes a new name in the folder survive a crash.
void sync_folder(const std::string& path);

// Replaces `to` atomically.
void rename_over(const std::string& from, const std::string& to);

// With every symbolic link resolved; nothing if the path does not exist.
std::optional<std::string> real_path(const std::string& path);

bool is_symbolic_link(const std::string& path);

// False for a file with a second hard link, or an owner or group other than ours: replacing it loses those.
bool is_ours_alone(const std::string& path);

}  // namespace worklog::platform
