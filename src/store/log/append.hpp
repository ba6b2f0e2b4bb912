#pragma once

#include "src/base/platform/filesystem.hpp"
#include "src/store/log/disk.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// Appends whole lines with one write, or throws and leaves none of them. The caller holds the folder's lock.
void append_lines(Disk& disk, const LogFolder& folder, const std::string& path, std::string_view lines,
                  platform::Durability durability);

bool ends_in_newline(const platform::File& file);

// Where lines that were taken out of a log are kept.
inline constexpr std::string_view kSetAsideName = "set-aside.txt";

}  // namespace worklog
