// Claude Code's memory: an index, and a Markdown file for each topic. The log is committed, so only what is
// known not to be personal comes in unasked.
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/fields.hpp"
#include "src/writes/import/folder.hpp"
#include "src/writes/import/readers.hpp"

namespace worklog::imports {
namespace {

std::string memory_field(const Document& document, const std::string& key) {
  const std::string value = document.front().text(key);
  return value.empty() ? document.front().text("metadata." + key) : value;
}

void add_topic(Store& store, const SourceFile& file, const Document& document, Kind kind) {
  add_record(store, file.place(), [&](Record& record) {
    record.id = without_extension(file.name);
    record.kind = kind;
    record.created = record.updated = date_in("modified", memory_field(document, "modified"), kUndated);
    // The name is often a slug, and the description is written to stand alone.
    const std::string description = document.front().text("description");
    record.title = description.empty() ? document.front().text("name") : description;
    if (record.title.empty()) record.title = document.title();
    record.body = document.text().empty() ? description : document.text();
  });
}

// Plain notes under headings.
void add_sections(Store& store, const SourceFile& file, const Document& document) {
  std::map<std::string, int> seen;
  for (const Document::Part& part : document.parts([](int level, std::string_view) { return level <= 2; })) {
    if (part.text.empty()) continue;
    add_record(store, file.place(), [&](Record& record) {
      const int repeats = seen[part.heading]++;
      record.id = fmt::format("{}#{}{}", without_extension(file.name), part.heading,
                              repeats > 0 ? std::to_string(repeats) : "");
      record.kind = Kind::note;
      record.rank = static_cast<int>(store.records.size());
      record.title = part.heading.empty() ? document.title() : part.heading;
      record.body = part.text;
    });
  }
}

void add_memory(Store& store, const SourceFile& file) {
  const Document document(file.text);
  const std::string type = bare(memory_field(document, "type"));
  const bool is_index = ascii_lower(stem_of(file.name)) == "memory";
  if (is_any_of(type, {"feedback", "project", "reference"}) && (!is_index || file.was_named)) {
    add_topic(store, file, document, type == "feedback" ? Kind::rule : Kind::note);
  } else if (file.was_named && document.front().empty() && !document.text().empty()) {
    add_sections(store, file, document);
  } else if (file.was_named) {
    add_topic(store, file, document, Kind::note);
  } else {
    const std::string_view untyped = is_index ? "the index" : "of no known type";
    ++store.left[fmt::format("{}; to bring one in, give that file as PATH",
                             type == "user" ? "personal, as their type is user" : untyped)];
  }
}

}  // namespace

Store read_claude_memory(const SourceFiles& files) {
  Store store;
  for (const SourceFile& file : files) {
    try {
      add_memory(store, file);
    } catch (const Error& error) {
      store.faults.push_back({.place = file.place(), .cause = error.what()});
    }
  }
  return store;
}

}  // namespace worklog::imports
