#pragma once

#include "schema/event.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/store/log/disk.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// Appends whole lines with one write, or throws and leaves none of them. The caller holds the folder's lock.
void append_lines(Disk& disk, const LogFolder& folder, const std::string& path, std::string_view lines,
                  platform::Durability durability);

// A file's whole events whose tool is wanted, ready to be appended to another. Empty if there is no such
// file.
std::string event_lines_in(const std::string& path, bool (*is_wanted)(Tool));

bool ends_in_newline(const platform::File& file);

// Where lines that were taken out of a log are kept.
inline constexpr std::string_view kSetAsideName = "set-aside.txt";

}  // namespace worklog
