#include "src/base/platform/system.hpp"

#include <chrono>
#include <random>

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/text.hpp"

namespace worklog::platform {
namespace {

template <class Clock>
Millis read_clock() {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch()).count();
}

}  // namespace

Millis now() { return read_clock<std::chrono::system_clock>(); }
Millis steady_now() { return read_clock<std::chrono::steady_clock>(); }

std::uint64_t random_bits() {
  static std::random_device source;
  const std::uint64_t high = source();
  return high << 32 | source();
}

std::string find_program(std::string_view name) {
  const std::string search_path = environment("PATH");
  for (const std::string_view entry : split(search_path, kIsWindows ? ';' : ':')) {
    const std::string folder =
        kIsWindows ? replace_all(replace_all(entry, "\"", ""), "\\", "/") : std::string(entry);
    const bool is_absolute = folder.starts_with('/') || (kIsWindows && folder.size() > 1 && folder[1] == ':');
    std::string candidate = folder + "/" + std::string(name) + std::string(kProgramSuffix);
    if (is_absolute && !folder.ends_with("/node_modules/.bin") && is_file(candidate)) return candidate;
  }
  return {};
}

}  // namespace worklog::platform
