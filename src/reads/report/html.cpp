#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/period.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/render/entry_text.hpp"
#include "src/reads/report/html_style.hpp"
#include "src/reads/report/report.hpp"

namespace worklog {
namespace {

constexpr Millis kMostBars = 400;
constexpr std::size_t kMostCountRows = 30;
constexpr std::size_t kDocumentBytes = 3000;

// The only way that stored text enters the page.
std::string escaped(std::string_view text, std::size_t most_characters = 500) {
  std::string out;
  for (const char c : one_line(text, most_characters)) {
    out += is_one_of(c, "&<>\"'") ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return out;
}

double percent(Millis part, Millis whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(std::max<Millis>(whole, 1));
}

std::string section(std::string_view title, std::string_view content) {
  return fmt::format("<section><h2>{}</h2>\n{}</section>\n", title,
                     content.empty() ? R"(<p class="soft">None in this period.</p>)" : content);
}

std::string left_out(std::size_t count) {
  return count == 0
             ? ""
             : fmt::format(R"(<p class="soft">{} more not shown; ask for a shorter period.</p>)", count);
}

std::string axis(std::string_view first, std::string_view last) {
  return fmt::format(R"(<div class="axis soft"><span>{}</span><span>{}</span></div>)", first, last);
}

std::string figures(const Report& report) {
  const auto figure = [](std::string_view value, std::string_view label) {
    return fmt::format(R"(<div class="figure"><b>{}</b><span class="soft">{}</span></div>)", value, label);
  };
  return R"(<div class="figures">)" + figure(format_duration(report.counted_seconds), "counted") +
         figure(format_duration(report.elapsed_seconds), "elapsed, overlaps taken once") +
         figure(format_duration(report.unattended_seconds), "unattended, not counted") +
         figure(fmt::format("{} / {}", report.opened, report.closed), "tasks opened / closed") + "</div>\n";
}

std::string bars(std::string_view kind, const std::vector<Stretch>& stretches, Stretch window) {
  std::string html;
  for (const Stretch& stretch : stretches) {
    html += fmt::format(
        R"(<i class="{0}" style="left:min({1:.3f}%,100% - 2px);width:{2:.3f}%" title="{0}: {3} to {4}"></i>)",
        kind, percent(stretch.from - window.from, window.length()),
        percent(stretch.length(), window.length()), format_local(stretch.from), format_local(stretch.to));
  }
  return html;
}

std::string timeline(const Report& report, Stretch window) {
  if (report.tasks.empty()) return {};
  std::string html =
      R"(<p class="legend soft"><span><i class="key counted"></i>counted</span>)"
      R"(<span><i class="key unattended"></i>unattended: in doing, with no sign of life within four hours</span></p>)";
  html += fmt::format(R"(<div class="row"><div></div>{}</div>)",
                      axis(format_local(window.from), format_local(window.to)));
  for (const ReportedTask& row : report.tasks) {
    std::string facts = fmt::format("{} · {} · {} counted", escaped(row.task.id), name_of(row.task.status),
                                    format_duration(row.counted_seconds));
    if (row.unattended_seconds > 0)
      facts += fmt::format(" · {} unattended", format_duration(row.unattended_seconds));
    if (!row.task.repo.empty()) facts += " · " + escaped(row.task.repo);
    html += fmt::format(
        R"(<div class="row"><div>{}<div class="soft">{}</div></div><div class="track">{}{}</div></div>)"
        "\n",
        escaped(row.task.title, 140), facts, bars("unattended", row.time.unattended, window),
        bars("counted", row.time.counted, window));
  }
  return html + left_out(report.total_tasks - report.tasks.size());
}

std::string activity(const Report& report, Stretch window) {
  if (report.write_times.empty()) return {};
  std::vector<Millis> times = report.write_times;
  std::ranges::sort(times);
  const Millis first = local_date(window.from);
  const Millis last = local_date(std::max(window.to - 1, times.back()));
  const Millis step = ((last - first) / kDay / kMostBars + 1) * kDay;
  std::vector<Millis> counts;
  auto counted_to = times.begin();
  for (Millis date = first; date <= last; date += step) {
    const auto end = std::lower_bound(counted_to, times.end(), start_of_local(date + step));
    counts.push_back(end - std::exchange(counted_to, end));
  }
  const Millis most = std::ranges::max(counts);
  std::string html = fmt::format(R"(<p class="soft">Events written {}; at most {}.</p><div class="days{}">)",
                                 step == kDay ? "each day" : fmt::format("every {} days", step / kDay), most,
                                 counts.size() <= 45 ? " few" : "");
  for (Millis date = first; const Millis count : counts) {
    html += fmt::format(
        R"(<div style="height:{:.1f}%" title="{}: {}">{}</div>)", percent(count, most), format_date(date),
        count, counts.size() <= 14 && count > 0 ? fmt::format(R"(<span class="soft">{}</span>)", count) : "");
    date += step;
  }
  return html + "</div>" + axis(format_date(first), format_date(last));
}

std::string count_table(const decltype(Report::calls)& counts) {
  if (counts.empty()) return {};
  std::vector<std::pair<std::string, std::size_t>> rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
  rows.resize(std::min(rows.size(), kMostCountRows));
  std::string html = "<table>";
  for (const auto& [name, count] : rows) {
    html += fmt::format(
        R"(<tr><th scope="row">{}</th><td class="number">{}</td><td><div class="counted" style="width:{:.1f}%"></div></td></tr>)",
        escaped(name, 60), count,
        percent(static_cast<Millis>(count), static_cast<Millis>(rows.front().second)));
  }
  return html + "</table>" + left_out(counts.size() - rows.size());
}

std::string article(const EntryView& entry) {
  std::string html = "<article>";
  if (!entry.own_title().empty()) html += fmt::format("<h3>{}</h3>", escaped(entry.own_title()));
  const std::string document = entry_document(entry);
  const std::string_view shown = first_bytes(document, kDocumentBytes);
  for (const std::string_view line : split(shown, '\n'))
    html += fmt::format(R"(<p class="stored">{}</p>)", escaped(line, kDocumentBytes));
  std::string facts = fmt::format("{} · {}", escaped(short_id(entry.id)), format_local(entry.at));
  if (!entry.task.empty()) facts += " · " + escaped(entry.task);
  if (!entry.superseded_by.empty()) facts += " · superseded by " + escaped(short_id(entry.superseded_by));
  if (shown.size() < document.size())
    facts += fmt::format(" · {} more bytes, which worklog show gives", document.size() - shown.size());
  return html + fmt::format(R"(<p class="soft">{}</p></article>)"
                            "\n",
                            facts);
}

std::string highlights(const Report& report, Kind kind) {
  std::string html;
  std::size_t shown = 0;
  for (const EntryView& entry : report.highlights) {
    if (entry.kind != kind) continue;
    html += article(entry);
    ++shown;
  }
  return shown == 0 ? "" : html + left_out(report.entries.find(name_of(kind))->second - shown);
}

}  // namespace

std::string to_html(const Report& report, Millis now) {
  // Days still to come would only be empty space.
  const Stretch drawn{report.window.from, std::clamp(now, report.window.from, report.window.to)};
  const std::string period =
      fmt::format("{} to {}", format_local(report.window.from), format_local(report.window.to));
  std::string html = fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Activity, {0}</title>
<style>{1}</style>
</head>
<body><main>
<h1>Activity</h1>
<p class="soft">{0} ({2}){3}</p>
)",
      period, kReportStyle, escaped(report.zone),
      report.author.empty() ? "" : ", by " + escaped(report.author));
  for (const std::string& warning : report.warnings)
    html += fmt::format(R"(<p class="soft">Skipped: {}.</p>)", escaped(warning));
  html += figures(report) + section("Timeline of tasks", timeline(report, drawn)) +
          section("Activity per day", activity(report, drawn));
  html += R"(<div class="columns">)" + section("Calls by tool", count_table(report.calls)) +
          section("Entries by kind", count_table(report.entries));
  html += R"(</div><div class="columns">)" + section("Decisions", highlights(report, Kind::decision)) +
          section("Dead ends", highlights(report, Kind::dead_end));
  return html + "</div>\n</main></body>\n</html>\n";
}

}  // namespace worklog
