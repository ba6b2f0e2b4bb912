#include "src/reads/report/report.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <unordered_set>

#include "src/base/platform/system.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/period.hpp"
#include "src/reads/search/folding.hpp"

namespace worklog {
namespace {

// An event, in one of the sources.
struct Found {
  std::size_t source;
  EventRef ref;
};

class Reporter {
 public:
  Reporter(const std::vector<ReportSource>& sources, const ReportQuery& query)
      : sources_(sources), query_(query), report_{.window = query.window, .author = query.author} {
    const std::string wanted = fold_case(trim(query.author));
    for (const ReportSource& source : sources) {
      const Symbols& authors = source.viewer.state().events().authors();
      auto& matches = is_wanted_author_.emplace_back();
      for (Symbol author{0}; author < authors.size(); ++author)
        matches.push_back(fold_case(authors[author]) == wanted);
    }
  }

  Report run() {
    for (std::size_t source = 0; source < sources_.size(); ++source) count_events(source);
    close_window();
    add_tasks();
    add_highlights(Kind::decision);
    add_highlights(Kind::dead_end);
    return std::move(report_);
  }

 private:
  struct TaskRow {
    Found latest;  // In the source that knows the task best.
    ReportedTask reported;
  };

  const State& state(std::size_t source) const { return sources_[source].viewer.state(); }
  const EventHeader& header(Found found) const { return state(found.source).events()[found.ref]; }

  bool before(Found a, Found b) const {
    return state(a.source).events().before(a.ref, state(b.source).events(), b.ref);
  }

  bool is_wanted(Found found) const {
    const Symbol author = state(found.source).events().context(found.ref).author;
    return query_.author.empty() || (author != kNone && is_wanted_author_[found.source][author]);
  }

  // Clones and worktrees share events, which count once.
  bool is_in_earlier_source(const EventIndex& events, EventRef ref, std::size_t count) const {
    return std::ranges::any_of(std::span(sources_).first(count), [&](const ReportSource& earlier) {
      const EventRef same = earlier.viewer.state().events().find(events, ref);
      return same != kNone && earlier.viewer.state().events()[same].is_own();
    });
  }

  bool counts(Found found) const {
    return header(found).is_own() && query_.window.holds(header(found).at) && is_wanted(found) &&
           !is_in_earlier_source(state(found.source).events(), found.ref, found.source);
  }

  void count_call(const EventIndex& events, EventRef ref) {
    const auto known = report_.calls.find(events.tool_name(ref));
    ++(known == report_.calls.end() ? report_.calls[std::string(events.tool_name(ref))] : known->second);
    earliest_ = std::min(earliest_, events[ref].at);
  }

  void count_events(std::size_t source) {
    const EventIndex& events = state(source).events();
    // A receipt has no author, so it goes by the session that it shares with a write.
    std::unordered_set<std::string_view> sessions;
    for (EventRef ref{0}; ref < events.size(); ++ref) {
      const EventHeader& event = events[ref];
      if (!query_.author.empty() && is_wanted({source, ref}))
        sessions.insert(events.sessions()[events.context(ref).session]);
      if (is_receipt(event.tool) || !counts({source, ref})) continue;
      earliest_ = std::min(earliest_, event.at);
      if (!event.carries.source) count_call(events, ref);  // Nobody called a tool to make an imported event.
      if (is_record(event.tool)) report_.write_times.push_back(event.at);
      if (event.is_entry() && !state(source).is_retracted(ref))
        ++report_.entries[std::string(name_of(event.kind))];
    }
    const auto count_receipts = [&](const EventIndex& receipts, std::size_t earlier_sources) {
      for (EventRef ref{0}; ref < receipts.size(); ++ref) {
        if (!is_receipt(receipts[ref].tool) || !query_.window.holds(receipts[ref].at)) continue;
        if (!query_.author.empty() && !sessions.contains(receipts.sessions()[receipts.context(ref).session]))
          continue;
        if (!is_in_earlier_source(receipts, ref, earlier_sources)) count_call(receipts, ref);
      }
    };
    count_receipts(events, source);
    count_receipts(sources_[source].waiting_receipts->events(), source + 1);
  }

  void close_window() {
    Stretch& window = report_.window;
    if (window.to == kUnbounded) window.to = std::max(query_.now, window.from);
    if (window.from == -kUnbounded) window.from = std::min({earliest_, query_.now, window.to});
    report_.zone = platform::zone_name(std::min(query_.now, window.to));
  }

  // The task's events in every source that has the same task, in the log's order; empty if an earlier one has
  // it.
  std::vector<Found> history_of(std::size_t source, TaskRef task) const {
    const EventIndex& events = state(source).events();
    const Timeline& own = state(source).tasks()[task].events;
    if (is_in_earlier_source(events, own.front(), source)) return {};
    std::vector<Found> history;
    history.reserve(own.size());
    for (const EventRef ref : own) history.push_back({source, ref});
    for (std::size_t other = source + 1; other < sources_.size(); ++other) {
      const EventRef same = state(other).events().find(events, own.front());
      if (same == kNone || header({other, same}).task == kNone) continue;
      for (const EventRef ref : state(other).tasks()[header({other, same}).task].events) {
        if (!is_in_earlier_source(state(other).events(), ref, other)) history.push_back({other, ref});
      }
    }
    if (history.size() > own.size()) {
      std::ranges::stable_sort(history, [&](Found a, Found b) { return before(a, b); });
    }
    return history;
  }

  std::optional<TaskRow> row_for(const std::vector<Found>& history) const {
    ReportedTask reported;
    std::vector<SignOfLife> signs;
    bool is_active = false;
    bool is_open = true;
    for (const Found found : history) {
      const EventHeader& event = header(found);
      if (!event.is_sign_of_life() || !event.is_own()) continue;
      const bool is_overruled = !is_open && event.carries.saw_it_open && !is_closed(event.status);
      const Status status = is_overruled ? Status::none : event.status;
      signs.push_back({event.at, status, event.carries.source, is_wanted(found)});
      const bool closes = is_open && is_closed(status);
      if (status != Status::none) is_open = !is_closed(status);
      if (!query_.window.holds(event.at) || !is_wanted(found)) continue;
      is_active = true;
      reported.was_opened |= event.tool == Tool::create_task;
      reported.was_closed |= closes;
    }
    reported.time = split_time(signs, query_.window, query_.now);
    const Millis counted_time = total_length(reported.time.counted);
    const Millis whole_time = counted_time + total_length(reported.time.unattended);
    reported.counted_seconds = counted_time / kSecond;
    reported.unattended_seconds = whole_time / kSecond - reported.counted_seconds;
    if (!is_active && whole_time == 0) return std::nullopt;
    return TaskRow{.latest = history.back(), .reported = std::move(reported)};
  }

  // Of several sources, another may know more of the task.
  bool rested_before_window(const Task& task) const {
    return sources_.size() == 1 && task.status != Status::doing &&
           task.last_sign_of_life < query_.window.from;
  }

  void add_tasks() {
    std::vector<TaskRow> rows;
    std::vector<Stretch> all_counted;
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      for (TaskRef task{0}; task < state(source).tasks().size(); ++task) {
        if (!state(source).has_task(task) || rested_before_window(state(source).tasks()[task])) continue;
        std::optional<TaskRow> row = row_for(history_of(source, task));
        if (!row) continue;
        const ReportedTask& reported = row->reported;
        report_.opened += reported.was_opened ? 1 : 0;
        report_.closed += reported.was_closed ? 1 : 0;
        report_.counted_seconds += reported.counted_seconds;
        report_.unattended_seconds += reported.unattended_seconds;
        all_counted.insert(all_counted.end(), reported.time.counted.begin(), reported.time.counted.end());
        rows.push_back(std::move(*row));
      }
    }
    report_.elapsed_seconds =
        std::min(union_length(std::move(all_counted)) / kSecond, report_.counted_seconds);
    report_.total_tasks = rows.size();
    std::ranges::sort(rows, [&](const TaskRow& a, const TaskRow& b) {
      const auto seconds = [](const TaskRow& row) {
        return row.reported.counted_seconds + row.reported.unattended_seconds;
      };
      return seconds(a) != seconds(b) ? seconds(a) > seconds(b) : before(b.latest, a.latest);
    });
    for (TaskRow& row : rows | std::views::take(query_.most_tasks)) {
      row.reported.task = sources_[row.latest.source].viewer.task(header(row.latest).task);
      row.reported.task.repo = sources_[row.latest.source].repo;
      report_.tasks.push_back(std::move(row.reported));
    }
  }

  void add_highlights(Kind kind) {
    if (query_.most_highlights == 0) return;
    std::vector<Found> entries;
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      for (const EventRef ref : state(source).entries().of_kind(kind)) {
        if (counts({source, ref}) && !state(source).is_retracted(ref)) entries.push_back({source, ref});
      }
    }
    std::ranges::sort(entries, [&](Found a, Found b) { return before(b, a); });
    for (const Found found : entries | std::views::take(query_.most_highlights)) {
      report_.highlights.push_back(sources_[found.source].viewer.entry(found.ref));
    }
  }

  const std::vector<ReportSource>& sources_;
  const ReportQuery& query_;
  std::vector<std::vector<bool>> is_wanted_author_;
  Millis earliest_ = kUnbounded;
  Report report_;
};

}  // namespace

Report activity_report(const std::vector<ReportSource>& sources, const ReportQuery& query) {
  return Reporter(sources, query).run();
}

}  // namespace worklog
