#include "src/base/platform/system.hpp"

#include "src/base/platform/file.hpp"
#include "src/base/platform/windows/win32.hpp"
#include "src/base/support/text.hpp"

// After windows.h, which it needs.
#include <shellapi.h>

namespace worklog::platform {
namespace {

// The handles are used directly, so no C runtime turns a newline into CRLF or stops at Ctrl-Z.
HANDLE standard_handle(Stream stream) { return GetStdHandle(STD_INPUT_HANDLE - static_cast<DWORD>(stream)); }

std::string local_application_data() {
  const std::string folder = environment("LOCALAPPDATA");
  return folder.empty() ? home_folder() + "/AppData/Local" : replace_all(folder, "\\", "/");
}

}  // namespace

std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
  if (DWORD mode = 0; GetConsoleMode(standard_handle(Stream::output), &mode) != 0) {
    SetConsoleMode(standard_handle(Stream::output), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  // argv is in the legacy code page, which cannot hold most names.
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) arguments.push_back(narrow(words[index]));
  LocalFree(static_cast<void*>(words));
  return arguments;
}

std::string environment(const char* name) {
  return narrow(filled_by([&](wchar_t* buffer, DWORD size) {
    return GetEnvironmentVariableW(wide(name).c_str(), buffer, size);
  }));
}

std::string home_folder() { return replace_all(environment("USERPROFILE"), "\\", "/"); }
std::string default_state_folder() { return local_application_data() + "/worklog"; }
std::string user_program_folder() { return local_application_data() + "/worklog/bin"; }

std::string own_program_path() {
  const std::string path = narrow_path(
      filled_by([](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(nullptr, buffer, size); }));
  return real_path(path).value_or(path);
}

std::string shell_word(const std::string& path) {
  // Clients run hooks in bash, cmd or PowerShell, which agree on no way of quoting a program. A path with
  // forward slashes and no spaces needs none, and the old short names have no spaces.
  const auto is_bare = [](std::string_view text) {
    return text.find_first_of(" &()^%$`';,=") == std::string_view::npos;
  };
  if (is_bare(path)) return path;
  const std::string brief = narrow_path(filled_by(
      [&](wchar_t* buffer, DWORD size) { return GetShortPathNameW(wide_path(path).c_str(), buffer, size); }));
  return !brief.empty() && is_bare(brief) ? brief : '"' + path + '"';
}

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(standard_handle(stream), &mode) != 0;
}

std::size_t read_input(char* buffer, std::size_t capacity) {
  DWORD count = 0;
  return ReadFile(standard_handle(Stream::input), buffer, static_cast<DWORD>(capacity), &count, nullptr) != 0
             ? count
             : 0;
}

bool write_to(Stream stream, std::string_view bytes) {
  DWORD count = 0;
  if (is_terminal(stream)) {
    const std::wstring text = wide(bytes);
    return WriteConsoleW(standard_handle(stream), text.data(), static_cast<DWORD>(text.size()), &count,
                         nullptr) != 0;
  }
  for (; !bytes.empty(); bytes.remove_prefix(count)) {
    if (WriteFile(standard_handle(stream), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr) ==
        0)
      return false;
  }
  return true;
}

// Not localtime_s, which misreads a TZ variable that Git's shell may have set.
Millis utc_offset(Millis instant) {
  const auto ticks = static_cast<std::uint64_t>(instant * 10'000 + kTicksBeforeEpoch);
  FILETIME time{static_cast<DWORD>(ticks), static_cast<DWORD>(ticks >> 32)};
  SYSTEMTIME universal{};
  SYSTEMTIME local{};
  if (FileTimeToSystemTime(&time, &universal) == 0 ||
      SystemTimeToTzSpecificLocalTime(nullptr, &universal, &local) == 0 ||
      SystemTimeToFileTime(&local, &time) == 0) {
    return 0;
  }
  return static_cast<Millis>((std::uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) - ticks) /
         10'000;
}

std::string zone_name(Millis /*instant*/) {
  DYNAMIC_TIME_ZONE_INFORMATION zone{};
  GetDynamicTimeZoneInformation(&zone);
  return narrow(zone.TimeZoneKeyName[0] != L'\0' ? zone.TimeZoneKeyName : zone.StandardName);
}

}  // namespace worklog::platform
