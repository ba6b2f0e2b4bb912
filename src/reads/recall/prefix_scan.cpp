#include "src/reads/recall/prefix_scan.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

#include "src/base/support/text.hpp"
#include "src/reads/search/text_index.hpp"

namespace worklog {

void PrefixScan::add(std::string_view word) {
  const std::string prefix = ascii_lower(word.substr(0, kBytes));
  if (std::ranges::count(prefixes_, prefix) > 0) return;
  const std::size_t place = prefixes_.size();
  prefixes_.push_back(prefix);
  // A short prefix takes the last positions, and any bytes may come before it.
  for (std::size_t position = kBytes - prefix.size(); const char letter : prefix) {
    const std::uint64_t bit = std::uint64_t{1} << (position++ * kPerWord + place % kPerWord);
    for (std::size_t byte = 0; byte < mismatches_.size(); ++byte) {
      const auto c = static_cast<char>(byte);
      if ((is_ascii_upper(c) ? c - 'A' + 'a' : c) != letter) mismatches_[byte][place / kPerWord] |= bit;
    }
  }
}

std::uint32_t PrefixScan::find(std::string_view text) const {
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  std::uint64_t low = kAll;
  std::uint64_t high = kAll;
  std::uint64_t low_missed = kAll;
  std::uint64_t high_missed = kAll;
  // The line breaks stand before a short prefix that opens the text.
  for (const std::string_view piece : {std::string_view("\n\n\n\n"), text}) {
    for (const char c : piece) {
      const auto& mismatches = mismatches_[static_cast<unsigned char>(c)];
      low = low << kPerWord | mismatches[0];
      high = high << kPerWord | mismatches[1];
      low_missed &= low;
      high_missed &= high;
    }
  }
  const auto found = [](std::uint64_t missed) {
    return ~missed >> (kBytes - 1) * kPerWord & ((1U << kPerWord) - 1);
  };
  return static_cast<std::uint32_t>(found(low_missed) | found(high_missed) << kPerWord) &
         ((1U << size()) - 1);
}

std::vector<EventRef> PrefixScan::best_of(EventLog& log, std::span<const EventRef> events,
                                          std::size_t most) const {
  struct Holder {
    EventRef ref;
    std::uint32_t prefixes;
    float score;
  };
  std::vector<Holder> holders;
  std::array<std::size_t, kMost> having{};
  for (const EventRef ref : events) {
    const std::uint32_t prefixes = find(log.unparsed(ref));
    if (prefixes != 0) holders.push_back({ref, prefixes, 0});
    for (std::uint32_t rest = prefixes; rest != 0; rest &= rest - 1) ++having[std::countr_zero(rest)];
  }
  std::array<float, kMost> weights{};
  for (std::size_t place = 0; place < kMost; ++place)
    weights[place] = static_cast<float>(rarity(having[place], events.size()));
  for (Holder& holder : holders) {
    for (std::uint32_t rest = holder.prefixes; rest != 0; rest &= rest - 1)
      holder.score += weights[std::countr_zero(rest)];
  }
  const auto end = holders.begin() + static_cast<std::ptrdiff_t>(std::min(most, holders.size()));
  std::ranges::partial_sort(holders, end, [&](const Holder& a, const Holder& b) {
    return a.score != b.score ? a.score > b.score : log.state().events().before(b.ref, a.ref);
  });
  std::vector<EventRef> best;
  std::ranges::transform(holders.begin(), end, std::back_inserter(best), &Holder::ref);
  return best;
}

}  // namespace worklog
