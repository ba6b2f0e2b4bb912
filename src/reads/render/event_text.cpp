#include "src/reads/render/event_text.hpp"

#include <algorithm>

#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/period.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/render/phrases.hpp"

namespace worklog {
namespace {

std::string event_row(const Json& event) {
  std::string row = fmt::format("- {} {}", short_id(event["id"].text()), shown_path(event["tool"].text()));
  for (const std::string_view field : {"kind", "task", "status", "result"}) {
    if (!event[field].text().empty()) row += " " + shown_path(event[field].text());
  }
  row += ", " + format_local(parse_instant(event["at"].text()).value_or(0));
  for (const std::string_view field : {"title", "body", "summary", "reason", "url", "path"}) {
    if (!event[field].text().empty())
      return fmt::format("{}: {}\n", row, in_quotes(first_line(event[field].text()), 100));
  }
  return row + "\n";
}

}  // namespace

std::string to_text(const LatestEvents& latest) {
  if (latest.total == 0) return "The log is empty.\n";
  std::string text = fmt::format("# The last {} of {}, oldest first\n", latest.events.size(),
                                 counted(latest.total, "event"));
  for (const Json& event : latest.events) text += event_row(event);
  return text;
}

Json to_json(const LatestEvents& latest) {
  return Json::object({{"total", latest.total}, {"events", latest.events}});
}

}  // namespace worklog
