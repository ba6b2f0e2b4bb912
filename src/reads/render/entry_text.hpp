#pragma once

#include <string>

#include "src/reads/queries/views.hpp"

namespace worklog {

// All of an entry's stored text but its title: the body, then its other arguments under labels.
std::string entry_document(const EntryView& entry);

// Whether the first line of a text is all there is to it, so that shortening would lose nothing.
bool is_one_short_line(std::string_view text);

enum class Placement : std::uint8_t { alone, under_task, under_step };

// Writes entries as list items.
class EntryWriter {
 public:
  explicit EntryWriter(Millis now) : now_(now) {}

  std::string heading(const EntryView& entry, Placement placement) const;
  std::string item(const EntryView& entry, Placement placement) const;

 private:
  Millis now_;
};

std::size_t item_bytes(const EntryView& entry, Placement placement, Millis now);

// Shortens and drops entries until the page fits in `room` bytes. The first always stays, so paging ends.
void fit_page(EntryPage& page, Placement placement, std::size_t room, Millis now);

}  // namespace worklog
