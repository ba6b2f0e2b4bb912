#pragma once

#include <string>

#include "src/service/repository.hpp"

// The commit where a session began, which tells its own changes to the code from those that it found.
namespace worklog {

// For each call. Only this process remembers it.
void see_session(Repository& repository, const std::string& session);
// For a client's start hook, which comes before any call. It is kept in local/, and never fails.
void note_session_start(Repository& repository, const std::string& session) noexcept;

// HEAD, if nothing better is known. The log is caught up.
std::string commit_at_start(Repository& repository, const std::string& session);

}  // namespace worklog
