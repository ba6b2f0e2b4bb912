#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace worklog {

// Settings files, changed in memory first, so that a dry run and a real one take the same path.
class FileSet {
 public:
  struct Pending {
    std::string path;
    std::optional<std::string> before;  // Nothing: no such file.
    std::optional<std::string> after;
    std::vector<std::string_view> reasons;

    bool is_changed() const { return before != after; }
  };

  // Below `boundary`, if one is given, no symbolic link may lead out of it.
  explicit FileSet(std::string boundary) : boundary_(std::move(boundary)) {}

  bool exists(const std::string& path) const;
  // As it is on disk; empty if it cannot be read.
  std::string original(const std::string& path);
  // Two names for one file share a draft. Throws if the file cannot be read, or may not be written.
  Pending& open(const std::string& path);

  std::vector<const Pending*> changed() const;

 private:
  std::string boundary_;
  std::map<std::string, Pending> drafts_;
};

// Replaces the file atomically, or removes it. Throws if someone else has changed it since it was read.
void save(const FileSet::Pending& draft);

// The lines that differ, led by + and -.
std::string describe_change(const FileSet::Pending& draft);

}  // namespace worklog
