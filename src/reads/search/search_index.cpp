#include "src/reads/search/search_index.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <unordered_set>

namespace worklog {
namespace {

// The event that gives a subject its identity and its age.
EventRef founding_event(const State& state, Subject subject) {
  return subject.is_task() ? state.tasks()[subject.task].events.front() : subject.entry;
}

bool has_phrases(Analyzer& analyzer, const Searched& source, TextIndex::Document document,
                 const Query& query) {
  for (const Phrase& phrase : query.phrases) {
    // The index knows no positions, but it spares reading most documents. It has every token, whole or part.
    if (!std::ranges::all_of(phrase,
                             [&](const QueryWord& word) { return source.index->text().has(document, word); }))
      return false;
  }
  if (query.phrases.empty()) return true;
  const SubjectText text = text_of(*source.log, source.index->subject(document));
  return std::ranges::all_of(query.phrases, [&](const Phrase& phrase) {
    return has_phrase(analyzer, text.title, phrase) || has_phrase(analyzer, text.body, phrase);
  });
}

// Rarity is taken over all the logs, so that their scores can be compared.
std::vector<QueryWord> weighted(std::vector<QueryWord> words, const std::vector<Searched>& sources) {
  for (QueryWord& word : words) {
    std::size_t having = 0;
    std::size_t total = 0;
    for (const Searched& source : sources) {
      having += source.index->text().documents_with(word);
      total += source.index->text().size();
    }
    word.weight *= rarity(having, total);
  }
  return words;
}

}  // namespace

SubjectText text_of(EventLog& log, Subject subject) {
  if (!subject.is_task()) {
    const Event& event = log.event(subject.entry);
    return {.title = std::string(event.title), .body = join(event.prose, "\n")};
  }
  const Task& task = log.state().tasks()[subject.task];
  const Json titled = log.fields(task.title);
  SubjectText text{
      .title = std::string(titled["title"].text()),
      .body = std::string((task.body == task.title ? titled : log.fields(task.body))["body"].text())};
  for (const std::string& label : log.fields(task.labels)["labels"].texts()) text.body += "\n" + label;
  if (task.created != kNone && log.state().events()[task.created].carries.source) {
    // People still know an imported task by its old id.
    const Json created = log.fields(task.created);
    const std::string_view source = created["meta"]["source"].text();
    text.body.append("\n").append(source.substr(source.find(':') + 1));
  }
  return text;
}

void SearchIndex::update(EventLog& log, Analyzer& analyzer) {
  if (generation_ != log.generation()) *this = {};
  generation_.reset();  // An exception must not leave half an index to be trusted.
  const EventIndex& events = log.state().events();
  std::vector<TaskRef> changed;
  for (; indexed_ < events.size(); ++indexed_) {
    const EventHeader& header = events[indexed_];
    if (header.is_entry()) {
      const Event& event = log.event(indexed_);
      text_.add(analyzer, event.title, event.prose);
      subjects_.push_back({.task = header.task, .entry = indexed_});
    } else if (header.task != kNone &&
               (header.carries.title || header.carries.body || header.carries.labels)) {
      changed.push_back(header.task);
    }
  }
  std::ranges::sort(changed);
  changed.erase(std::ranges::unique(changed).begin(), changed.end());
  for (const TaskRef task : changed) {
    if (const auto old = task_documents_.find(task); old != task_documents_.end()) text_.remove(old->second);
    const SubjectText text = text_of(log, {.task = task});
    task_documents_[task] = text_.add(analyzer, text.title, std::array{std::string_view(text.body)});
    subjects_.push_back({.task = task});
  }
  generation_ = log.generation();
}

Ranking rank(Analyzer& analyzer, const std::vector<Searched>& sources, const Query& query, std::size_t limit,
             const SubjectFilter& is_wanted) {
  const std::vector<QueryWord> words = weighted(query.words, sources);
  // Of equal matches the newer wins, whatever the order of the lines.
  const auto is_better = [&](const Ranked& a, const Ranked& b) {
    if (a.score != b.score) return a.score > b.score;
    const State& first = sources[a.source].log->state();
    const State& second = sources[b.source].log->state();
    const EventRef ours = founding_event(first, a.subject);
    const EventRef theirs = founding_event(second, b.subject);
    if (a.source == b.source && ours == theirs) return a.subject.is_task() && !b.subject.is_task();
    return second.events().before(theirs, first.events(), ours);
  };

  // One more than was asked for is kept, in a heap with the worst on top, to know whether more exist.
  std::vector<Ranked> kept;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    const State& state = sources[source].log->state();
    const auto scores = sources[source].index->text().score(words);
    for (const TextIndex::Scored& scored : std::views::reverse(scores)) {
      if (kept.size() > limit && scored.score < kept.front().score) continue;
      const Ranked hit{.source = source,
                       .subject = sources[source].index->subject(scored.document),
                       .score = scored.score};
      if ((kept.size() > limit && !is_better(hit, kept.front())) || !is_wanted(state, hit.subject)) continue;
      if (!hit.subject.is_task() && state.is_retracted(hit.subject.entry)) continue;
      const auto is_shared = [&](const Searched& earlier) {
        return earlier.log->state().events().find(state.events(), founding_event(state, hit.subject)) !=
               kNone;
      };
      if (std::ranges::any_of(std::span(sources).first(source), is_shared)) continue;
      if (!has_phrases(analyzer, sources[source], scored.document, query)) continue;
      kept.push_back(hit);
      std::ranges::push_heap(kept, is_better);
      if (kept.size() <= limit + 1) continue;
      std::ranges::pop_heap(kept, is_better);
      kept.pop_back();
    }
  }
  std::ranges::sort_heap(kept, is_better);
  const bool has_more = kept.size() > limit;
  if (has_more) kept.pop_back();
  return {.best = std::move(kept), .has_more = has_more};
}

}  // namespace worklog
