#pragma once

#include <string>
#include <string_view>

// What can be told of a path from its text alone, the same on every system.
namespace worklog {

bool has_drive(std::string_view path);
bool is_from_home(std::string_view path);
// Any scheme but file://.
bool is_url(std::string_view text);
// Rooted, or led by a drive letter, on whichever system it was written.
bool is_absolute(std::string_view path);

// The folding that needs no disk: file://, backslashes, dots, doubled slashes and the drive letter's case.
std::string normalize_path(std::string_view path);

// False for a URL, and for a path from ~/ or the system's root.
bool is_in_repository(std::string_view folded);

}  // namespace worklog
