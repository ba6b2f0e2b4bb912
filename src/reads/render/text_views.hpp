#pragma once

#include <string>

#include "src/reads/queries/file_context.hpp"
#include "src/reads/queries/session.hpp"
#include "src/reads/queries/tasks.hpp"

// The text of the reads. Each fit() first drops what its text has no room for, so that JSON, rendered from
// the same value, selects the same records.
namespace worklog {

void fit(TaskList& list, Millis now);
std::string to_text(const TaskList& list, Millis now);

void fit(TaskDetail& detail, Millis now);
std::string to_text(const TaskDetail& detail, Millis now);

void fit(FileContext& context, Millis now);
std::string to_text(const FileContext& context, Millis now);

// One page of the entry's document, from a byte offset.
std::string to_text(const EntryPart& part, Millis now);

std::string to_text(const SessionStatus& status, Millis now);

// When events that wait for git will enter the log, such as "until git's rebase is over".
std::string until_phrase(std::string_view obstacle);

// The calls that settle a missing handoff.
std::string how_to_hand_off(std::string_view task_id);

}  // namespace worklog
