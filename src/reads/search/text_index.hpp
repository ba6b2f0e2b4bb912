#pragma once

#include <span>
#include <vector>

#include "src/reads/search/query.hpp"

namespace worklog {

// An inverted index with BM25 ranking. Documents are numbered from zero as they are added.
class TextIndex {
 public:
  using Document = std::uint32_t;

  struct Scored {
    Document document;
    float score;
  };

  Document add(Analyzer& analyzer, std::string_view title, std::span<const std::string_view> texts);
  void remove(Document document);

  std::size_t size() const { return lengths_.size() - removed_; }
  std::size_t documents_with(const QueryWord& word) const;

  // Every document that has any of the words, in no order. A word's weight must include its rarity.
  std::vector<Scored> score(const std::vector<QueryWord>& words) const;
  bool has(Document document, const QueryWord& word) const;

 private:
  // The document in the high 24 bits, and how often it has the term in the low 8.
  using Posting = std::uint32_t;

  void add_text(Analyzer& analyzer, std::string_view text, std::uint32_t emphasis);
  std::span<const Posting> postings_of(Term term) const;

  std::vector<std::vector<Posting>> postings_;
  std::vector<Term> text_terms_;  // Scratch.
  std::vector<float> lengths_;    // Negative once removed.
  double total_length_ = 0;
  std::size_t removed_ = 0;
};

// How much it says of a document that it has a word which `having` of `total` documents have.
double rarity(std::size_t having, std::size_t total);

}  // namespace worklog
