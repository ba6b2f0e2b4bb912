// beads: one JSON object on each line.
#include "src/base/json/parse.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/store/log/event_parser.hpp"
#include "src/writes/import/fields.hpp"
#include "src/writes/import/readers.hpp"

namespace worklog::imports {
namespace {

Priority beads_priority(const Json& given) {
  if (given.is_null()) return Priority::none;
  const std::string level = replace_all(ascii_lower(trim(scalar_text(given))), "p", "");
  if (level == "0" || level == "1") return Priority::high;
  if (level == "2") return Priority::normal;
  if (level == "3" || level == "4") return Priority::low;
  throw Error("`priority` is not a number from 0 to 4");
}

void set_beads_status(Record& record, const Json& issue) {
  const std::string status = bare(issue["status"].text());
  record.status = status == "blocked" ? Status::blocked : Status::todo;
  record.status_at = record.updated;
  if (status == "closed") {
    record.status = Status::done;
    record.status_at = date_of(issue, {"closed_at"}, record.updated);
    record.summary = issue["close_reason"].text();
  } else if (status == "inprogress" || status == "hooked") {
    record.status = Status::doing;
  } else if (!is_any_of(status, {"", "open", "blocked"})) {
    record.remarks.push_back(
        fmt::format("issues with the status {} became todo", in_quotes(trim(issue["status"].text()), 30)));
  }
}

void add_beads_links(Record& record, const Json& issue) {
  for (const Json& link : issue["dependencies"].items()) {
    const std::string type = bare(link[link.has("type") ? "type" : "dependency_type"].text());
    std::string other = scalar_text(link[link.has("depends_on_id") ? "depends_on_id" : "id"]);
    if (is_any_of(type, {"blocks", "blockedby", "waitsfor", "conditionalblocks", "dependson"})) {
      record.needs.push_back(std::move(other));
    } else if (is_any_of(type, {"parentchild", "parent", "childof"})) {
      record.parents.push_back(std::move(other));
    } else {
      record.remarks.emplace_back("links that neither block nor name a parent were left out");
    }
  }
  if (record.parents.empty()) record.parents = issue["parent"].texts();
}

void fill_bead(Record& record, const Json& issue) {
  record.id = scalar_text(issue["id"]);
  if (record.id.empty()) throw Error("not an object with an `id`");
  record.title = issue["title"].text();
  record.body = issue["description"].text();
  record.author = issue["created_by"].text();
  record.created = date_of(issue, {"created_at", "updated_at"}, kUndated);
  record.updated = date_of(issue, {"updated_at"}, record.created);
  record.priority = beads_priority(issue["priority"]);
  record.labels = issue["labels"].texts();
  set_beads_status(record, issue);
  add_beads_links(record, issue);
  for (const char* field : {"design", "acceptance_criteria", "notes"}) {
    record.notes.push_back({.name = field,
                            .at = record.updated,
                            .title = replace_all(field, "_", " "),
                            .text = std::string(issue[field].text())});
  }
  for (const Json& comment : issue["comments"].items()) {
    const Millis at = date_of(comment, {"created_at"}, record.updated);
    record.notes.push_back({.name = fmt::format("comment:{}", at),
                            .at = at,
                            .author = std::string(comment["author"].text()),
                            .text = std::string(comment["text"].text())});
  }
}

void fill_beads_memory(Record& record, const Json& memory) {
  if (memory["key"].text().empty()) throw Error("a memory without a `key`");
  record.id = fmt::format("memory/{}", memory["key"].text());
  record.kind = Kind::note;
  record.title = memory["key"].text();
  record.body = memory["value"].text();
  record.created = record.updated = date_of(memory, {"updated_at", "created_at"}, kUndated);
}

void add_bead(Store& store, const std::string& place, const Line& line,
              std::map<std::string, Millis>& deleted) {
  ParsedJson parsed{.problem =
                        line.is_too_long ? "longer than the limit of 4 MB" : "a merge conflict marker"};
  if (!line.is_too_long && !is_conflict_marker(line.text)) parsed = parse_json(line.text);
  const Json& issue = parsed.value;
  if (!parsed.problem.empty()) {
    store.faults.push_back({.place = place, .cause = std::string(parsed.problem)});
  } else if (bare(issue["status"].text()) == "tombstone") {
    Millis& at = deleted[scalar_text(issue["id"])];
    for (const char* field : {"updated_at", "deleted_at"})
      at = std::max(at, parse_instant(issue[field].text()).value_or(kUndated));
    ++store.left["tombstones, which beads keeps of deleted issues"];
  } else if (issue["ephemeral"].is_true() || issue["wisp"].is_true()) {
    ++store.left["ephemeral, which beads itself does not keep"];
  } else {
    const auto fill = bare(issue["_type"].text()) == "memory" ? fill_beads_memory : fill_bead;
    add_record(store, place, [&](Record& record) { fill(record, issue); });
  }
}

}  // namespace

Store read_beads(const SourceFiles& files) {
  Store store;
  std::map<std::string, Millis> deleted;
  for (const SourceFile& file : files) {
    LineReader reader(file.stream);
    std::size_t number = 0;
    for (Line line; reader.next(line);) {
      ++number;
      if (number == 1 && line.text == "[") {
        throw Error("{} is a JSON array; import beads reads one object on each line, as `bd export` writes",
                    one_line(file.place()));
      }
      if (!line.is_blank()) add_bead(store, fmt::format("line {}", number), line, deleted);
    }
  }
  // A merge can leave an issue beside its own tombstone.
  const std::size_t buried = std::erase_if(store.records, [&](const Record& record) {
    const auto tombstone = deleted.find(record.id);
    return tombstone != deleted.end() && tombstone->second > record.updated;
  });
  if (buried > 0) store.left["deleted since, as a tombstone says"] = buried;
  for (const auto& [id, at] : deleted) store.withdrawals.push_back({id, at, "It was deleted in beads."});
  return store;
}

}  // namespace worklog::imports
