// The least that reading a log can cost: simdjson parses each line, and nothing is kept.
#include <fmt/core.h>
#include <simdjson.h>

#include "src/base/platform/filesystem.hpp"

int main(int argc, char** argv) try {
  if (argc != 2) {
    fmt::print(stderr, "usage: worklog_floor FILE\n");
    return 2;
  }
  const worklog::platform::File file(argv[1], worklog::platform::File::Mode::read);
  worklog::LineReader reader = worklog::platform::lines_of(file);
  simdjson::dom::parser parser;
  std::size_t parsed = 0;
  for (worklog::Line line; reader.next(line);) {
    if (parser.parse(line.text.data(), line.text.size(), false).error() == simdjson::SUCCESS) ++parsed;
  }
  fmt::print("{}\n", parsed);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
