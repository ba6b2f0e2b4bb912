#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <span>

#include "src/base/support/error.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/arguments/arguments.hpp"
#include "src/writes/commands/stamp.hpp"
#include "src/writes/import/beads.hpp"
#include "src/writes/redact/redact.hpp"

namespace worklog {
namespace {

constexpr std::size_t kMostNamedLines = 1000;

using Remarks = std::map<std::string, std::size_t>;
using IsImported = std::function<bool(std::string_view id)>;

struct ImportedEvent {
  Millis at;
  std::string id;
  std::string line;
};

std::string source_of(std::string_view id) { return fmt::format("beads:{}", id); }
std::string task_for(std::string_view id) { return format_task_id(hash_bytes(source_of(id))); }

std::string status_word(const Json& issue) { return ascii_lower(trim(issue["status"].text())); }

Millis date_of(const Json& record, std::initializer_list<std::string_view> fields, Millis otherwise) {
  for (const std::string_view field : fields) {
    if (!record.has(field) || record[field].dump() == "\"\"") continue;
    const auto instant = parse_instant(record[field].text());
    // An offset can carry a date out of the years that RFC 3339 can write.
    if (!instant || !parse_instant(format_instant(*instant)))
      throw Error("`{}` is not an RFC 3339 time", field);
    return *instant;
  }
  return otherwise;
}

Json priority_of(const Json& issue) {
  const Json& given = issue["priority"];
  if (given.is_null()) return {};
  const std::string level =
      replace_all(ascii_lower(given.is_text() ? std::string(given.text()) : given.dump()), "p", "");
  if (level == "0" || level == "1") return "high";
  if (level == "2") return "normal";
  if (level == "3" || level == "4") return "low";
  throw Error("`priority` is not a number from 0 to 4");
}

// Makes the events of one record, or throws if the record is not fit to import.
class Converter {
 public:
  Converter(const Json& issue, const IsImported& is_imported, Remarks& remarks,
            const std::string& own_key = {})
      : issue_(issue),
        id_(issue["id"].text()),
        is_imported_(is_imported),
        remarks_(remarks),
        redactor_(own_key) {}

  std::vector<ImportedEvent> convert() {
    // Taking the present for a missing date would make clones disagree.
    const Millis created = date_of(issue_, {"created_at", "updated_at"}, 0);
    const Millis updated = date_of(issue_, {"updated_at"}, created);
    add(Tool::create_task, "", created, issue_["created_by"].text(), task_arguments());
    for (const std::string_view field : {"design", "acceptance_criteria", "notes"}) {
      const std::string_view text = issue_[field].text();
      add_note(fmt::format("{}:{}", field, text), updated, {}, replace_all(field, "_", " "), text);
    }
    for (const Json& comment : issue_["comments"].items()) {
      const Millis at = date_of(comment, {"created_at"}, updated);
      add_note(fmt::format("comment:{}:{}", at, comment["text"].text()), at, comment["author"].text(), {},
               comment["text"].text());
    }
    if (const std::string_view status = status_of(); status != "todo") {
      const Millis at = status == "done" ? date_of(issue_, {"closed_at"}, updated) : updated;
      add(Tool::update_progress, fmt::format("{}:{}", status, at), at, {},
          Json::object(
              {{"status", status}, {"summary", status == "done" ? issue_["close_reason"] : Json()}}));
    }
    if (redactor_.count() > 0) remarks_["credentials were replaced by [redacted]"] += redactor_.count();
    return std::move(events_);
  }

 private:
  std::string_view status_of() {
    const std::string status = status_word(issue_);
    if (status == "closed") return "done";
    if (status == "in_progress" || status == "hooked") return "doing";
    if (status == "blocked") return "blocked";
    if (status != "open" && !status.empty())
      ++remarks_[fmt::format("issues with the status {} became todo", in_quotes(status, 30))];
    return "todo";
  }

  Json task_arguments() {
    Json arguments = Json::object({{"title", issue_["title"]},
                                   {"body", issue_["description"]},
                                   {"priority", priority_of(issue_)},
                                   {"labels", issue_["labels"]}});
    std::set<std::string> needs;
    for (const Json& dependency : issue_["dependencies"].items()) {
      const std::string_view type = dependency["type"].text();
      const std::string_view other = dependency["depends_on_id"].text();
      if (type != "blocks" && type != "parent-child") {
        ++remarks_["links other than blocks and parent-child were left out"];
      } else if (other == id_ || !is_imported_(other)) {
        ++remarks_["links to deleted or absent issues were left out"];
      } else if (type == "blocks") {
        needs.insert(task_for(other));
      } else if (arguments.has("parent")) {
        ++remarks_["second parents were left out"];
      } else {
        arguments.set("parent", task_for(other));
      }
    }
    return arguments.set("needs", Json::array_of(needs));
  }

  void add_note(std::string_view name, Millis at, std::string_view author, std::string_view title,
                std::string_view text) {
    if (!trim(text).empty()) {
      add(Tool::log_entry, name, at, author,
          Json::object({{"kind", "note"}, {"title", title}, {"body", text}}));
    }
  }

  void add(Tool tool, std::string_view name, Millis at, std::string_view author, const Json& arguments) {
    Draft draft{.tool = tool,
                .arguments = Arguments(redactor_.clean(decode_arguments(spec_of(tool), arguments))),
                .id = format_uuid(derived_uuid(fmt::format("{}\n{}", source_of(id_), name)))};
    if (!ids_.insert(draft.id).second) return;
    draft.arguments.set("task", task_for(id_));
    Envelope envelope{.author = std::string(first_characters(author, 200)), .source = source_of(id_)};
    if (!events_.empty() && at <= events_.front().at && at >= 0) envelope.clock = events_.front().at + 1;
    events_.push_back({.at = at, .id = draft.id, .line = event_line(draft, at, envelope)});
  }

  const Json& issue_;
  std::string_view id_;
  const IsImported& is_imported_;
  Remarks& remarks_;
  Redactor redactor_;
  std::set<std::string> ids_;
  std::vector<ImportedEvent> events_;
};

// A link is kept only if its target comes in too, so fitness is settled for all before any is converted.
std::set<std::string_view> fit_records(const BeadsFile& file, ImportPlan& plan) {
  std::set<std::string_view> fit;
  const IsImported anything = [](std::string_view) { return true; };
  for (const auto& [id, record] : file.records) {
    Remarks unused;
    try {
      if (status_word(record.issue) == "tombstone") {
        ++plan.tombstones;
      } else if (!Converter(record.issue, anything, unused).convert().empty()) {
        fit.insert(id);
      }
    } catch (const Error& error) {
      plan.skipped.push_back({.line = record.line, .cause = error.what()});
    }
  }
  return fit;
}

}  // namespace

ImportPlan plan_import(const BeadsFile& file, const State& state, const std::string& own_key) {
  ImportPlan plan{.skipped = file.skipped};
  const std::set<std::string_view> fit = fit_records(file, plan);
  const IsImported is_imported = [&](std::string_view id) {
    return fit.contains(id) || state.has_task(state.events().find_task(task_for(id)));
  };
  std::vector<ImportedEvent> lacking;
  for (const std::string_view id : fit) {
    Remarks remarks;
    std::vector<ImportedEvent> events =
        Converter(file.records.find(id)->second.issue, is_imported, remarks, own_key).convert();
    std::erase_if(events, [&](const ImportedEvent& event) { return state.events().find(event.id) != kNone; });
    ++(events.empty() ? plan.already_imported : plan.imported);
    if (events.empty()) continue;
    for (const auto& [remark, count] : remarks) plan.remarks[remark] += count;
    std::ranges::move(events, std::back_inserter(lacking));
  }
  std::ranges::stable_sort(lacking, {}, &ImportedEvent::at);
  for (const ImportedEvent& event : lacking) plan.lines += event.line;
  std::ranges::sort(plan.skipped, {}, &SkippedLine::line);
  plan.is_all_refused = fit.empty() && plan.tombstones == 0 && !plan.skipped.empty();
  return plan;
}

std::string to_text(const ImportPlan& plan) {
  const std::size_t skipped = plan.already_imported + plan.tombstones + plan.skipped.size();
  std::string text = fmt::format("Imported {} and skipped {}, of {}.\n", plan.imported, skipped,
                                 counted(plan.imported + skipped, "record"));
  if (plan.already_imported > 0)
    text += fmt::format("- skipped {}: already imported\n", plan.already_imported);
  if (plan.tombstones > 0)
    text += fmt::format("- skipped {}: tombstones, which beads keeps of deleted issues\n", plan.tombstones);
  for (const SkippedLine& line :
       std::span(plan.skipped).first(std::min(plan.skipped.size(), kMostNamedLines))) {
    text += fmt::format("- skipped line {}: {}\n", line.line, line.cause);
  }
  if (plan.skipped.size() > kMostNamedLines)
    text += fmt::format("- skipped {} more lines\n", plan.skipped.size() - kMostNamedLines);
  for (const auto& [remark, count] : plan.remarks) text += fmt::format("Note: {} {}.\n", count, remark);
  return text;
}

}  // namespace worklog
