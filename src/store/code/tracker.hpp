#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "schema/link.hpp"
#include "src/store/code/paths.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

enum class FileState : std::uint8_t { fresh, changed, missing, not_checked };

std::string_view name_of(FileState state);

// Where a link's code is now, and whether it is still what was linked.
struct Whereabouts {
  FileState state = FileState::not_checked;
  std::string path;
  std::string symbol;
  std::string lines;
};

// Hashes linked files, and compares them with what the log remembers.
class Tracker {
 public:
  Tracker(Paths& paths, Git& git, const LogFolder& folder) : paths_(paths), git_(git), folder_(folder) {}

  Paths& paths() const { return paths_; }
  Git& git() const { return git_; }
  const LogFolder& folder() const { return folder_; }

  // Nothing for what cannot be hashed: a URL, a folder, or a file that is absent, unreadable or too large.
  std::optional<std::uint64_t> hash(std::string_view stored_path);
  Whereabouts follow(const Link& link);
  // Ends a call. What could not be trusted beyond it is forgotten.
  void rest();

 private:
  FileState state(std::string_view stored_path, std::optional<std::uint64_t> stored_hash);
  std::optional<std::uint64_t> hash_at(const std::string& path, const platform::FileStamp& stamp);

  struct Known {
    platform::FileStamp stamp;
    std::uint64_t hash = 0;
    bool is_young = false;
  };

  Paths& paths_;
  Git& git_;
  const LogFolder& folder_;
  std::unordered_map<std::string, Known> known_;
  bool has_young_ = false;
};

}  // namespace worklog
