#include "src/reads/search/dead_end_index.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace worklog {
namespace {

// What was tried stands at the start. The rest of a long text shares words with anything.
constexpr std::size_t kOpeningBytes = 400;
constexpr std::size_t kRarestWords = 8;
constexpr std::size_t kShortlist = 8;
constexpr std::size_t kMostWarnings = 2;
// Stands in for the dead ends not yet written, so that a young log does not take every word for a common one.
constexpr std::size_t kImaginedDeadEnds = 30;

std::string opening_of(std::string_view title, std::string_view body) {
  return fmt::format("{}\n{}", first_bytes(title, kOpeningBytes), first_bytes(body, kOpeningBytes));
}

std::string opening_of(const Event& event) {
  return opening_of(event.title, event.prose.empty() ? "" : event.prose.front());
}

// How two sets of weighted words overlap.
struct Overlap {
  int words = 0;
  double of_first = 0;  // The share of the first set's weight that the second has too.
  double of_second = 0;

  double cosine() const { return std::sqrt(of_first * of_second); }
};

Overlap overlap_of(const std::vector<QueryWord>& first, const std::vector<QueryWord>& second) {
  const auto share = [](const std::vector<QueryWord>& words, const std::vector<QueryWord>& others,
                        int& count) {
    double shared = 0;
    double total = 0;
    count = 0;
    for (const QueryWord& word : words) {
      const bool is_shared = std::ranges::any_of(others, [&](const QueryWord& other) {
        return std::ranges::find_first_of(word.terms, other.terms) != word.terms.end();
      });
      total += word.weight * word.weight;
      shared += is_shared ? word.weight * word.weight : 0;
      count += is_shared ? 1 : 0;
    }
    return total > 0 ? shared / total : 0;
  };
  Overlap overlap;
  overlap.of_second = share(second, first, overlap.words);
  overlap.of_first = share(first, second, overlap.words);
  return overlap;
}

// Zero unless the two read alike as wholes, or the dead end holds nearly all that the new title says. The
// more dead ends there are, the likelier one is to match by chance, so the more is asked. The cuts were tuned
// on the beads tracker; docs/speed.md has the method.
double closeness(const Overlap& whole, const Overlap& title, std::size_t dead_ends) {
  const double margin = std::min(0.06 * std::log10(static_cast<double>(dead_ends)), 0.15);
  const bool reads_alike = whole.words >= 3 && whole.cosine() >= 0.45 + margin;
  const bool covers_title =
      title.words >= 3 && title.of_first >= 0.55 + margin && title.cosine() >= 0.33 + margin;
  const bool covers_short_title =
      title.words == 2 && title.of_first >= 0.99 && title.cosine() >= 0.4 + margin;
  return reads_alike || covers_title || covers_short_title ? std::max(whole.cosine(), title.cosine()) : 0;
}

}  // namespace

void DeadEndIndex::update(EventLog& log, Analyzer& analyzer) {
  if (generation_ != log.generation()) *this = {};
  generation_ = log.generation();
  for (const EventIndex& events = log.state().events(); indexed_ < events.size(); ++indexed_) {
    if (events[indexed_].kind != Kind::dead_end) continue;
    const std::string opening = opening_of(log.event(indexed_));
    text_.add(analyzer, {}, std::array{std::string_view(opening)});
    dead_ends_.push_back(indexed_);
  }
}

std::vector<QueryWord> DeadEndIndex::weighted_words(Analyzer& analyzer, std::string_view text) const {
  std::vector<QueryWord> words = words_of(analyzer, text);
  for (QueryWord& word : words) {
    const std::size_t having = std::max<std::size_t>(text_.documents_with(word), 1);
    word.weight = std::min(word.weight, 1.0) * rarity(having, text_.size() + kImaginedDeadEnds);
  }
  return words;
}

std::vector<EventRef> DeadEndIndex::close_to(EventLog& log, Analyzer& analyzer, std::string_view title,
                                             std::string_view body) {
  update(log, analyzer);
  const std::vector<QueryWord> title_words = weighted_words(analyzer, first_bytes(title, kOpeningBytes));
  const std::vector<QueryWord> all_words = weighted_words(analyzer, opening_of(title, body));

  // Only the rarest words draw up the shortlist, which keeps a write quick however many dead ends there are.
  std::vector<QueryWord> rarest;
  for (std::vector<QueryWord> words : {title_words, all_words}) {
    std::erase_if(words, [&](const QueryWord& word) { return text_.documents_with(word) == 0; });
    std::ranges::stable_sort(words, std::greater(), &QueryWord::weight);
    words.resize(std::min(words.size(), kRarestWords));
    rarest.insert(rarest.end(), words.begin(), words.end());
  }
  std::vector<TextIndex::Scored> shortlist = text_.score(rarest);
  std::erase_if(shortlist,
                [&](const auto& scored) { return !log.state().is_current(dead_ends_[scored.document]); });
  const auto keep_best = [&](std::size_t count) {
    count = std::min(count, shortlist.size());
    std::ranges::partial_sort(
        shortlist, shortlist.begin() + static_cast<std::ptrdiff_t>(count), [&](const auto& a, const auto& b) {
          return a.score != b.score
                     ? a.score > b.score
                     : log.state().events().before(dead_ends_[b.document], dead_ends_[a.document]);
        });
    shortlist.resize(count);
  };
  keep_best(kShortlist);

  for (TextIndex::Scored& scored : shortlist) {
    const std::vector<QueryWord> theirs =
        weighted_words(analyzer, opening_of(log.event(dead_ends_[scored.document])));
    scored.score = static_cast<float>(
        closeness(overlap_of(all_words, theirs), overlap_of(title_words, theirs), text_.size()));
  }
  std::erase_if(shortlist, [](const auto& scored) { return scored.score == 0; });
  keep_best(kMostWarnings);
  std::vector<EventRef> close;
  close.reserve(shortlist.size());
  for (const TextIndex::Scored& scored : shortlist) close.push_back(dead_ends_[scored.document]);
  return close;
}

}  // namespace worklog
