#include "src/base/platform/desktop.hpp"

#include "src/base/platform/windows/win32.hpp"

// After windows.h.
#include <shellapi.h>

namespace worklog::platform {

std::size_t terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO console{};
  if (GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &console) == 0) return 0;
  return console.srWindow.Right - console.srWindow.Left + 1;
}

bool open_in_browser(const std::string& address) {
  constexpr INT_PTR kLastErrorCode = 32;
  return reinterpret_cast<INT_PTR>(ShellExecuteW(nullptr, L"open", wide(address).c_str(), nullptr, nullptr,
                                                 SW_SHOWNORMAL)) > kLastErrorCode;
}

}  // namespace worklog::platform
