#pragma once

#include <string>
#include <string_view>

#include "src/base/platform/file.hpp"

namespace worklog {

// Every operation by which an append changes the disk. Tests override them to fail, or to forget unsynced
// bytes.
class Disk {
 public:
  virtual ~Disk() = default;

  virtual platform::File open(const std::string& path) { return {path, platform::File::Mode::append}; }
  virtual void append(const platform::File& file, std::string_view bytes) { file.append(bytes); }
  virtual void truncate(const platform::File& file, std::uint64_t size) { file.truncate(size); }
  virtual void sync(const platform::File& file) { file.sync(); }
  virtual void sync_folder(const std::string& path) { platform::sync_folder(path); }
};

}  // namespace worklog
