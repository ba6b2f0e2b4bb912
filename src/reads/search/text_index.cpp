#include "src/reads/search/text_index.hpp"

#include <algorithm>
#include <cmath>

#include "src/base/support/error.hpp"

namespace worklog {
namespace {

// BM25's usual constants: how soon repeats stop counting, and how much a long document is marked down.
constexpr float kSaturation = 1.2F;
constexpr float kLengthPenalty = 0.75F;
constexpr std::uint32_t kTitleEmphasis = 2;
constexpr std::uint32_t kMostRepeats = 255;

}  // namespace

double rarity(std::size_t having, std::size_t total) {
  return std::log(1 + (static_cast<double>(total - having) + 0.5) / (static_cast<double>(having) + 0.5));
}

TextIndex::Document TextIndex::add(Analyzer& analyzer, std::string_view title,
                                   std::span<const std::string_view> texts) {
  if (lengths_.size() >> 24 != 0) throw Error("search holds 16 million tasks and entries at most");
  lengths_.push_back(0);
  add_text(analyzer, title, kTitleEmphasis);
  for (const std::string_view text : texts) add_text(analyzer, text, 1);
  total_length_ += lengths_.back();
  return static_cast<Document>(lengths_.size() - 1);
}

void TextIndex::add_text(Analyzer& analyzer, std::string_view text, std::uint32_t emphasis) {
  const auto base = static_cast<Posting>(lengths_.size() - 1) << 8;
  std::uint32_t length = 0;
  text_terms_.clear();
  analyzer.for_each_token(text, [&](const Token& token, std::size_t /*offset*/) {
    if (token.kind == TokenKind::word || token.kind == TokenKind::part || token.kind == TokenKind::ideograph)
      ++length;
    for (const Term term : analyzer.terms_of(token)) text_terms_.push_back(term);
  });
  // The ends of the lists are scattered over memory. Asking for all of them first lets the waits overlap.
  for (const Term term : text_terms_) {
    if (term >= postings_.size()) postings_.resize(term + 1);
    if (!postings_[term].empty()) __builtin_prefetch(&postings_[term].back());
  }
  for (const Term term : text_terms_) {
    std::vector<Posting>& postings = postings_[term];
    if (postings.empty() || postings.back() < base) {
      postings.push_back(base + emphasis);
    } else {
      postings.back() = std::min(postings.back() + emphasis, base + kMostRepeats);
    }
  }
  lengths_.back() += static_cast<float>(length);
}

void TextIndex::remove(Document document) {
  total_length_ -= lengths_[document];
  lengths_[document] = -1;
  ++removed_;
}

std::span<const TextIndex::Posting> TextIndex::postings_of(Term term) const {
  if (term >= postings_.size()) return {};
  return postings_[term];
}

std::size_t TextIndex::documents_with(const QueryWord& word) const {
  std::size_t most = 0;
  for (const Term term : word.terms) {
    const auto postings = postings_of(term);
    const auto is_removed = [&](Posting posting) { return lengths_[posting >> 8] < 0; };
    most =
        std::max(most, postings.size() - (removed_ == 0 ? 0 : std::ranges::count_if(postings, is_removed)));
  }
  return most;
}

bool TextIndex::has(Document document, const QueryWord& word) const {
  return std::ranges::any_of(word.terms, [&](Term term) {
    return std::ranges::binary_search(postings_of(term), document, {},
                                      [](Posting posting) { return posting >> 8; });
  });
}

std::vector<TextIndex::Scored> TextIndex::score(const std::vector<QueryWord>& words) const {
  if (size() == 0) return {};
  const auto per_word = static_cast<float>(kSaturation * kLengthPenalty * static_cast<double>(size()) /
                                           std::max(total_length_, 1.0));
  std::vector<Scored> found;
  std::vector<std::uint32_t> places(lengths_.size(), kNone);
  std::vector<Posting> merged;
  for (const QueryWord& word : words) {
    std::span<const Posting> postings = postings_of(word.terms.front());
    if (word.terms.size() > 1) {
      merged.clear();
      for (const Term term : word.terms) {
        const auto middle = merged.insert(merged.end(), postings_of(term).begin(), postings_of(term).end());
        std::ranges::inplace_merge(merged, middle);
      }
      postings = merged;
    }
    const auto weight = static_cast<float>(word.weight) * (kSaturation + 1);
    for (std::size_t index = 0; index < postings.size(); ++index) {
      const Document document = postings[index] >> 8;
      // Of a word's several terms, only the most frequent counts, and that one sorts last.
      if (lengths_[document] < 0 || (index + 1 < postings.size() && postings[index + 1] >> 8 == document))
        continue;
      if (places[document] == kNone) {
        places[document] = static_cast<std::uint32_t>(found.size());
        found.push_back({.document = document, .score = 0});
      }
      const auto repeats = static_cast<float>(postings[index] & kMostRepeats);
      found[places[document]].score +=
          weight * repeats / (repeats + kSaturation * (1 - kLengthPenalty) + per_word * lengths_[document]);
    }
  }
  return found;
}

}  // namespace worklog
