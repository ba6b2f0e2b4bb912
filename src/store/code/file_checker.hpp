#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "src/store/code/paths.hpp"

namespace worklog {

enum class FileState : std::uint8_t { fresh, changed, missing, not_checked };

std::string_view name_of(FileState state);

// Hashes linked files, and compares them with what the log remembers.
class FileChecker {
 public:
  explicit FileChecker(const Paths& paths) : paths_(paths) {}

  // Nothing for what cannot be hashed: a URL, a folder, or a file that is absent, unreadable or too large.
  std::optional<std::uint64_t> hash(std::string_view stored_path);
  FileState state(std::string_view stored_path, std::optional<std::uint64_t> stored_hash);

 private:
  std::optional<std::uint64_t> hash_at(const std::string& path, const platform::FileStamp& stamp);

  struct Known {
    platform::FileStamp stamp;
    std::uint64_t hash = 0;
  };

  const Paths& paths_;
  std::unordered_map<std::string, Known> known_;
};

}  // namespace worklog
