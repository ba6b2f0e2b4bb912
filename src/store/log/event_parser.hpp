#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "schema/event.hpp"
#include "src/base/support/line_reader.hpp"

namespace simdjson::dom {
class parser;  // NOLINT(readability-identifier-naming)
}  // namespace simdjson::dom

namespace worklog {

enum class LineKind : std::uint8_t { event, blank, damaged, conflict_marker, newer_version };

struct Verdict {
  LineKind kind = LineKind::event;
  std::string_view cause;

  bool is_damage() const { return kind == LineKind::damaged || kind == LineKind::conflict_marker; }
};

// Reads format 1. Each line is parsed whole and alone: that rejects every damaged line, and no other.
class EventParser {
 public:
  Verdict parse(const Line& line);
  // For text that no LineReader padded.
  Verdict parse(std::string_view text);

  // Valid until this parser reads another line.
  const Event& event() const { return event_; }

 private:
  Verdict parse_text(std::string_view text, bool is_padded);

  std::shared_ptr<simdjson::dom::parser> parser_;  // Made on first use.
  Event event_;
  std::string derived_task_;
};

bool is_conflict_marker(std::string_view line);

}  // namespace worklog
