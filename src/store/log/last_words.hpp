#pragma once

#include <optional>
#include <string>
#include <vector>

#include "projections/state.hpp"
#include "src/store/log/log_folder.hpp"

// What a session last said while it had edits that no handoff covers. Nobody chose to record it, so it stays
// in local/, a file for each session, and never reaches the log or a receiver.
namespace worklog {

struct LastWords {
  Millis at = 0;
  std::string session;
  std::string text;  // May be empty: some clients do not pass the agent's message on.
  std::vector<std::string> files;
};

inline constexpr std::size_t kLastWordsBytes = 1000;
inline constexpr std::size_t kLastWordsFiles = 20;

// Keeps the end of the text, and the first files, in place of the session's earlier words. The caller
// redacts.
void keep_last_words(const LogFolder& folder, const LastWords& words);
void forget_last_words(const LogFolder& folder, std::string_view session);
void forget_old_last_words(const LogFolder& folder, Millis now);
std::optional<LastWords> last_words_of(const LogFolder& folder, std::string_view session);

// The latest words of another session, unless someone has handed off since, or a week has passed. It never
// throws. Words that came with a clone are passed over. The sizes are bounded; the texts must be quoted.
std::optional<LastWords> last_words_for(const LogFolder& folder, const State& state,
                                        std::string_view reading_session, Millis now);

// When the last handoff or closing summary was written: by that session, or else in this checkout; zero if
// never.
Millis last_handed_off(const State& state, std::optional<Symbol> session, Millis now);

}  // namespace worklog
