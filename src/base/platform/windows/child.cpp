#include "src/base/platform/child.hpp"

#include <utility>

#include "src/base/platform/system.hpp"
#include "src/base/platform/windows/win32.hpp"
#include "src/base/support/error.hpp"

namespace worklog::platform {
namespace {

// The inverse of CommandLineToArgvW: backslashes double only where a quotation mark follows.
std::string quoted_argument(std::string_view argument) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : argument) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + "\" ";
}

}  // namespace

Child::Child(const std::vector<std::string>& arguments, std::string_view input) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  OwnedHandle their_input;
  OwnedHandle our_input;
  OwnedHandle our_output;
  OwnedHandle their_output;
  const OwnedHandle nowhere(
      CreateFileW(L"NUL", GENERIC_WRITE, FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, nullptr));
  DWORD written = 0;
  const bool has_pipes =
      CreatePipe(&their_input.value, &our_input.value, &inherited, 65536) != 0 &&
      CreatePipe(&our_output.value, &their_output.value, &inherited, 1 << 20) != 0 &&
      SetHandleInformation(our_input.value, HANDLE_FLAG_INHERIT, 0) != 0 &&
      SetHandleInformation(our_output.value, HANDLE_FLAG_INHERIT, 0) != 0 &&
      (input.empty() ||
       WriteFile(our_input.value, input.data(), static_cast<DWORD>(input.size()), &written, nullptr) != 0);

  std::string line;
  for (const std::string& argument : arguments) line += quoted_argument(argument);
  std::wstring command = wide(line);
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = their_input.value;
  startup.hStdOutput = their_output.value;
  startup.hStdError = nowhere.value;
  PROCESS_INFORMATION started{};
  if (!has_pipes || CreateProcessW(wide_path(arguments.front()).c_str(), command.data(), nullptr, nullptr,
                                   TRUE, CREATE_NO_WINDOW, nullptr, nullptr, &startup, &started) == 0) {
    throw Error("cannot start {}: {}", arguments.front(), last_error_text());
  }
  CloseHandle(started.hThread);
  process_ = reinterpret_cast<std::intptr_t>(started.hProcess);
  output_ = reinterpret_cast<std::intptr_t>(std::exchange(our_output.value, INVALID_HANDLE_VALUE));
}

std::size_t Child::read(char* buffer, std::size_t capacity) const {
  DWORD count = 0;
  while (count == 0) {
    if (ReadFile(handle_of(output_), buffer, static_cast<DWORD>(capacity), &count, nullptr) == 0) return 0;
  }
  return count;
}

bool Child::speaks_within(int patience) const {
  for (const Millis deadline = steady_now() + patience; steady_now() < deadline; Sleep(1)) {
    DWORD available = 0;
    if (PeekNamedPipe(handle_of(output_), nullptr, 0, nullptr, &available, nullptr) == 0 || available > 0)
      return true;
  }
  return false;
}

void Child::kill() const {
  if (process_ != 0) TerminateProcess(handle_of(process_), 1);
}

int Child::wait() noexcept {
  if (process_ == 0) return status_;
  CloseHandle(handle_of(output_));
  const OwnedHandle process(handle_of(std::exchange(process_, 0)));
  DWORD status = 0;
  WaitForSingleObject(process.value, INFINITE);
  status_ = GetExitCodeProcess(process.value, &status) != 0 ? static_cast<int>(status) : -1;
  return status_;
}

void withhold_from_children(const char* name) { SetEnvironmentVariableA(name, nullptr); }

}  // namespace worklog::platform
