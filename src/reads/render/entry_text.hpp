#pragma once

#include <string>
#include <unordered_set>

#include "src/reads/queries/views.hpp"

namespace worklog {

// All of an entry's stored text but its title: the body, then its other arguments under labels.
std::string entry_document(const EntryView& entry);

// Whether the first line of a text is all there is to it, so that shortening would lose nothing.
bool is_one_short_line(std::string_view text);

enum class Placement : std::uint8_t { alone, under_task, under_step };

// Writes the entries of one result as list items. A file that has moved on is named once; later entries that
// link it only carry the mark.
class EntryWriter {
 public:
  explicit EntryWriter(Millis now) : now_(now) {}

  std::string heading(const EntryView& entry, Placement placement);
  std::string item(const EntryView& entry, Placement placement);

  // Says that the result has named this file's state elsewhere.
  void mark_as_named(const FileView& file) { named_.insert(file.path); }

 private:
  std::string staleness(const EntryView& entry);

  Millis now_;
  std::unordered_set<std::string> named_;
};

// The most that item() can take, whatever was written before.
std::size_t item_bytes(const EntryView& entry, Placement placement, Millis now);

// Shortens and drops entries until the page fits in `room` bytes. The first always stays, so paging ends.
void fit_page(EntryPage& page, Placement placement, std::size_t room, Millis now);

}  // namespace worklog
