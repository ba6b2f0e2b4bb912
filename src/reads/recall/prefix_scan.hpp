#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "src/store/log/event_log.hpp"

namespace worklog {

// Looks for the first letters of two dozen words at once, in any ASCII case, in lines that are not parsed. It
// is the bit-parallel "shift-or" search, at about two cycles a byte; parsing and stemming cost ten times
// that.
class PrefixScan {
 public:
  static constexpr std::size_t kBytes = 5;
  static constexpr std::size_t kMost = 24;

  // It must not be full. A prefix that it has already takes no place.
  void add(std::string_view word);
  std::size_t size() const { return prefixes_.size(); }

  // A bit for each prefix that the text holds, in the order in which they were added.
  std::uint32_t find(std::string_view text) const;

  // Those of the events whose lines hold the most prefixes, counted by rarity. Best first.
  std::vector<EventRef> best_of(EventLog& log, std::span<const EventRef> events, std::size_t most) const;

 private:
  // A machine word has a field for each of the five positions, with a bit in it for each of twelve prefixes.
  static constexpr std::size_t kPerWord = kMost / 2;

  std::vector<std::string> prefixes_;
  // By byte: a bit is set where that byte may not stand at that position of that prefix.
  std::array<std::array<std::uint64_t, 2>, 256> mismatches_{};
};

}  // namespace worklog
