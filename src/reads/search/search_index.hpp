#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "src/reads/search/text_index.hpp"
#include "src/store/log/event_log.hpp"

namespace worklog {

// A task, or an entry.
struct Subject {
  TaskRef task = kNone;
  EventRef entry = kNone;

  bool is_task() const { return entry == kNone; }
};

// A subject's searchable text.
struct SubjectText {
  std::string title;
  std::string body;
  std::string source;  // Such as "beads:bd-12", if it was imported as a record of its own.
};
SubjectText text_of(EventLog& log, Subject subject);

// Every task and entry of one log. Built by the first update(), and extended by later ones.
class SearchIndex {
 public:
  void update(EventLog& log, Analyzer& analyzer);

  const TextIndex& text() const { return text_; }
  Subject subject(TextIndex::Document document) const { return subjects_[document]; }
  // The records that had one of these ids where they were imported from.
  std::vector<TextIndex::Document> known_as(const std::vector<std::string>& ids) const;

 private:
  TextIndex::Document add(EventLog& log, Analyzer& analyzer, Subject subject);
  void add_old_id(std::string_view source, TextIndex::Document document);

  TextIndex text_;
  std::vector<Subject> subjects_;
  std::unordered_map<TaskRef, TextIndex::Document> task_documents_;
  std::unordered_multimap<std::string, TextIndex::Document> old_ids_;
  EventRef indexed_{0};
  std::optional<std::uint64_t> generation_;
};

struct Searched {
  EventLog* log;
  const SearchIndex* index;
};

struct Ranked {
  std::size_t source = 0;  // Index into the searched logs.
  Subject subject;
  float score = 0;
};

using SubjectFilter = std::function<bool(const State&, Subject)>;

// The best matches that pass the filter, best first. Retracted entries never match, and what several logs
// share comes once.
struct Ranking {
  std::vector<Ranked> best;
  bool has_more = false;
};
Ranking rank(Analyzer& analyzer, const std::vector<Searched>& sources, const Query& query, std::size_t limit,
             const SubjectFilter& is_wanted);

}  // namespace worklog
