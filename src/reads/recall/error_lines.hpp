#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Finds what went wrong in a program's output, by the conventions that compilers, runtimes and test runners
// share. It takes time linear in the output.
namespace worklog {

enum class Ending : std::uint8_t { went_well, unknown, failed };

// Without colour codes, and with straight quotation marks.
std::string plain_text(std::string_view text);

// Where a line says, as programs do, that an error follows: "error:", "TypeError:", "error[E0502]:",
// "[ERROR]". Both ends are npos if it does not, and for a frame or a tally.
struct ErrorLabel {
  std::size_t begin = std::string_view::npos;
  std::size_t end = std::string_view::npos;

  explicit operator bool() const { return begin != std::string_view::npos; }
};
ErrorLabel error_label(std::string_view line);

struct ErrorLines {
  std::vector<std::string> together;  // Few enough to be one error; else empty.
  std::vector<std::string> each;      // Any of which may be the error by itself.

  bool empty() const { return together.empty() && each.empty(); }
};

// Frames, tallies, and the lines with which a tool ends any failure are left out. Unless the command is known
// to have failed, nothing is found without a line that reads as an error.
ErrorLines error_lines(std::string_view output, Ending ending);

}  // namespace worklog
