#include <fmt/core.h>

#include <algorithm>

#include "src/base/json/parse.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/store/log/event_parser.hpp"
#include "src/writes/import/beads.hpp"

namespace worklog {
namespace {

Millis last_change_of(const Json& issue) {
  return std::max(parse_instant(issue["updated_at"].text()).value_or(0),
                  parse_instant(issue["deleted_at"].text()).value_or(0));
}

// Empty for a line that holds a record.
std::string_view read_record(const Line& line, Json& issue) {
  if (line.is_too_long) return "longer than the limit of 4 MB";
  if (is_conflict_marker(line.text)) return "a merge conflict marker";
  ParsedJson parsed = parse_json(line.text);
  if (!parsed.problem.empty()) return parsed.problem;
  issue = std::move(parsed.value);
  return issue["id"].text().empty() ? "not an object with an `id`" : "";
}

}  // namespace

BeadsFile read_beads(LineReader reader) {
  BeadsFile file;
  std::uint64_t number = 0;
  for (Line line; reader.next(line);) {
    ++number;
    if (line.is_blank()) continue;
    BeadsFile::Record record{.line = number};
    if (const std::string_view cause = read_record(line, record.issue); !cause.empty()) {
      file.skipped.push_back({.line = number, .cause = std::string(cause)});
      continue;
    }
    const std::string id(record.issue["id"].text());
    const auto [kept, is_new] = file.records.try_emplace(id);
    const auto rank_of = [](const Json& issue) {
      return std::pair(issue.has("title") || issue.has("deleted_at"), last_change_of(issue));
    };
    if (is_new || rank_of(record.issue) > rank_of(kept->second.issue)) std::swap(record, kept->second);
    if (is_new) continue;
    file.skipped.push_back(
        {.line = record.line,
         .cause = fmt::format("a repeated id, {}, which line {} has in a version at least as new",
                              in_quotes(id, 60), kept->second.line)});
  }
  return file;
}

BeadsFile read_beads(const std::string& path) {
  const platform::File file(path, platform::File::Mode::read);
  return read_beads(platform::lines_of(file));
}

}  // namespace worklog
