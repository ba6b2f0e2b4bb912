#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

// Between our UTF-8 and the UTF-16 that Windows wants.
namespace worklog::platform {

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the size is passed too.
inline std::wstring wide(std::string_view text) {
  std::wstring result(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
  return result;
}

inline std::string narrow(std::wstring_view text) {
  std::string result(text.size() * 3, '\0');
  const auto size = static_cast<int>(text.size());
  result.resize(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), size, result.data(), size * 3, nullptr, nullptr));
  return result;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

// A long path needs a prefix that lifts the limit of 260 characters.
inline std::wstring wide_path(std::string path) {
  std::ranges::replace(path, '/', '\\');
  const bool is_plain = path.find("\\.\\") == std::string::npos && path.find("\\..\\") == std::string::npos;
  return wide(path.size() > 240 && path[1] == ':' && is_plain ? R"(\\?\)" + path : path);
}

inline std::string narrow_path(std::wstring_view native) {
  std::string path = narrow(native);
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("//?/UNC/")) return "/" + path.substr(7);
  return path.starts_with("//?/") ? path.substr(4) : path;
}

// For the many calls that fill a buffer and return the length, or the size that they need.
template <class Fill>
std::wstring filled_by(Fill fill) {
  std::wstring buffer(32768, L'\0');
  const DWORD length = fill(buffer.data(), static_cast<DWORD>(buffer.size()));
  buffer.resize(length < buffer.size() ? length : 0);
  return buffer;
}

inline std::string last_error_text() {
  const DWORD code = GetLastError();
  std::string text = narrow(filled_by([&](wchar_t* buffer, DWORD size) {
    return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0,
                          buffer, size, nullptr);
  }));
  text.erase(text.find_last_not_of(".\r\n ") + 1);
  return text.empty() ? "system error " + std::to_string(code) : text;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): it was a handle before it was stored.
inline HANDLE handle_of(std::intptr_t stored) { return reinterpret_cast<HANDLE>(stored); }

// Closes on leaving the scope.
struct OwnedHandle {
  HANDLE value = INVALID_HANDLE_VALUE;

  explicit OwnedHandle(HANDLE handle = INVALID_HANDLE_VALUE) : value(handle) {}
  OwnedHandle(const OwnedHandle&) = delete;
  OwnedHandle& operator=(const OwnedHandle&) = delete;
  ~OwnedHandle() {
    if (is_open()) CloseHandle(value);
  }
  bool is_open() const { return value != INVALID_HANDLE_VALUE; }
};

// Windows counts in steps of 100 nanoseconds from 1601.
inline constexpr std::int64_t kTicksBeforeEpoch = 116'444'736'000'000'000;

}  // namespace worklog::platform
