#pragma once

#include <string>

#include "src/writes/commands/draft.hpp"

// One command for each write tool. It completes the draft and returns the reply, or throws an Error to
// refuse.
namespace worklog::commands {

std::string create_task(const Situation& situation, Draft& draft);
std::string edit_task(const Situation& situation, Draft& draft);
std::string update_progress(const Situation& situation, Draft& draft);

std::string log_entry(const Situation& situation, Draft& draft);
std::string record_decision(const Situation& situation, Draft& draft);
std::string log_work(const Situation& situation, Draft& draft);
std::string report_test_run(const Situation& situation, Draft& draft);
std::string link_pr(const Situation& situation, Draft& draft);
std::string sync_doc(const Situation& situation, Draft& draft);
std::string link_files(const Situation& situation, Draft& draft);
std::string retract(const Situation& situation, Draft& draft);

// Comes before any of them: makes every task and entry id in the draft whole.
void resolve_ids(const Situation& situation, Draft& draft);

// The reply to any new entry: its id, what it is and where it went.
std::string entry_recorded(const Situation& situation, const Draft& draft, std::string_view what);

}  // namespace worklog::commands
