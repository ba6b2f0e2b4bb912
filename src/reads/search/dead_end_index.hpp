#pragma once

#include <optional>

#include "src/reads/search/text_index.hpp"
#include "src/store/log/event_log.hpp"

namespace worklog {

// Finds the recorded dead ends that a new task or decision is about to repeat. A false alarm teaches an agent
// to ignore the true ones, so it asks for a close match and otherwise says nothing.
class DeadEndIndex {
 public:
  // At most two, closest first.
  std::vector<EventRef> close_to(EventLog& log, Analyzer& analyzer, std::string_view title,
                                 std::string_view body);

 private:
  void update(EventLog& log, Analyzer& analyzer);
  std::vector<QueryWord> weighted_words(Analyzer& analyzer, std::string_view text) const;

  TextIndex text_;
  std::vector<EventRef> dead_ends_;
  EventRef indexed_{0};
  std::optional<std::uint64_t> generation_;
};

}  // namespace worklog
