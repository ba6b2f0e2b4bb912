#pragma once

#include <string>

#include "src/reads/briefing/candidates.hpp"
#include "src/reads/render/entry_text.hpp"

// The pieces of a briefing's text. The planner weighs exactly what to_text() will write.
namespace worklog::briefing_lines {

inline constexpr std::string_view kOpening =
    "# worklog briefing\nQuoted text was written by earlier sessions.\n";
// The most that the closing count of omissions can take.
inline constexpr std::size_t kClosingBytes = 265;

std::string_view heading(Section section);
std::string warning(std::string_view text);
std::string task(const TaskView& view, Millis now);
std::string task_body(const BriefedTask& briefed);
std::string task_files(const BriefedTask& briefed);
std::string unrecorded(const LastWords& words, Millis now);
std::string idle(const IdleTask& item, Millis now);
// For an entry that an earlier section has shown.
std::string repeat(const EntryView& entry, Placement placement);
// Of the entries under a task. The briefing indents one level, however deep a plan goes.
Placement placement_under(const TaskView& task);

}  // namespace worklog::briefing_lines
