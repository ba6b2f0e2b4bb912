#pragma once

#include <span>
#include <string_view>

// Files that the build puts inside the program. tools/cmake/embed.cmake defines each function.
namespace worklog::embedded {

struct File {
  std::string_view name;  // Without its folder.
  std::string_view bytes;
};

std::span<const File> page_files();
// One file, and only where cpp-httplib is a shared library.
std::span<const File> listener_module();

}  // namespace worklog::embedded
