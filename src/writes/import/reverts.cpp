// Dead ends that nobody wrote down: the commits that were reverted, and stayed so.
#include <ranges>
#include <unordered_map>

#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/fields.hpp"
#include "src/writes/import/history.hpp"
#include "src/writes/import/readers.hpp"
#include "src/writes/import/revert_message.hpp"

namespace worklog::imports {
namespace {

// Commits are numbered from the newest.
using Place = std::size_t;
constexpr Place kNowhere = ~Place{0};

struct Brief {
  std::string id;
  std::string title;
  std::string pull_request;
};

struct Undoing {
  Place place = kNowhere;
  Commit commit;
  RevertMessage message;
  bool reverts = true;  // Or else it applies the change again.
};

// One change, and what was done to it since, oldest first.
struct Attempt {
  Place tried = kNowhere;  // Unknown if it is not in this history.
  std::string title;
  std::vector<Undoing> undoings;
  std::vector<Place> namesakes;  // Later commits with its title, which may have applied it again.
};

// "Reland: Cache prices (#12)" has the title of "Cache prices".
std::string title_key(std::string_view title) {
  title = without_pull_request(title);
  const std::string_view first = title.substr(0, title.find(' '));
  if (is_any_of(bare(first), {"reland", "reapply", "redo"}) && first.size() < title.size())
    title.remove_prefix(first.size() + 1);
  if (title.size() > 1 && title[0] == '"' && title.back() == '"')
    title = without_pull_request(title.substr(1, title.size() - 2));
  return std::string(title);
}

class RevertHistory {
 public:
  explicit RevertHistory(Git& git) {
    const bool has_answered = for_each_commit(git, {}, Detail::messages, [&](Commit& commit) {
      commits_.push_back({commit.id, title_key(title_of(commit.message)),
                          std::string(pull_request_of(first_line(commit.message)))});
      if (!may_be_revert(commit.message)) return true;
      if (RevertMessage message = read_revert_message(commit.message); message.is_revert())
        undoings_.push_back({.place = commits_.size() - 1, .commit = commit, .message = std::move(message)});
      return true;
    });
    if (!has_answered && (!git.is_repository() || !git.is_installed() || !git.head().commit.empty()))
      throw Error("git cannot read a history here");
    if (undoings_.empty()) return;
    index();
    for (Undoing& undoing : std::views::reverse(undoings_)) add(std::move(undoing));
    for (Attempt& attempt : attempts_) {
      const std::vector<Place>& places = by_title_[attempt.title];
      const auto first_older = std::ranges::lower_bound(places, attempt.undoings.back().place);
      attempt.namesakes.assign(first_older - std::min<std::ptrdiff_t>(first_older - places.begin(), 3),
                               first_older);
    }
  }

  const std::vector<Attempt>& attempts() const { return attempts_; }
  const std::string& id_of(Place place) const { return commits_[place].id; }

 private:
  static constexpr std::size_t kShortId = 7;

  // Only what a revert names is indexed, which in a long history is very little.
  void index() {
    for (const Undoing& undoing : undoings_) {
      for (const std::string& id : undoing.message.commits) by_id_[id.substr(0, kShortId)];
      if (!undoing.message.pull_request.empty()) by_pull_request_[undoing.message.pull_request];
    }
    const auto note = [](auto& places, const std::string& key, Place place) {
      if (const auto found = places.find(key); found != places.end()) found->second.push_back(place);
    };
    for (const Undoing& undoing : undoings_) by_title_[title_key(undoing.message.subject)];
    for (Place place = 0; place < commits_.size(); ++place) {
      note(by_id_, commits_[place].id.substr(0, kShortId), place);
      note(by_pull_request_, commits_[place].pull_request, place);
    }
    for (const auto& [id, places] : by_id_) {
      for (const Place place : places) by_title_[commits_[place].title];
    }
    for (Place place = 0; place < commits_.size(); ++place) note(by_title_, commits_[place].title, place);
  }

  std::vector<Place> targets_of(const Undoing& undoing) {
    std::vector<Place> targets;
    for (const std::string& id : undoing.message.commits) {
      for (const Place place : by_id_[id.substr(0, kShortId)]) {
        if (commits_[place].id.starts_with(id) && std::ranges::count(targets, place) == 0)
          targets.push_back(place);
      }
    }
    const std::vector<Place>& merges = by_pull_request_[undoing.message.pull_request];
    if (targets.empty() && !merges.empty()) targets.push_back(merges.front());
    return targets;
  }

  void add(Undoing undoing) {
    const std::vector<Place> targets = targets_of(undoing);
    for (const Place target : targets) {
      if (const auto undone = undone_at_.find(target); undone != undone_at_.end()) {
        undoing.reverts = !undone->second.reverts;
        join(undone->second.attempt, undoing);
      } else if (const std::string title = ascii_lower(commits_[target].title);
                 !title.starts_with("revert") && !contains(title, "/revert-")) {
        undoing.reverts = true;
        join(attempt_for(commits_[target].title, target, targets.size() == 1), undoing);
      }
    }
    // A rebase or a squash has taken the commit away, or GitHub named none. A squash that merely holds a
    // revert of its own commits has no such subject.
    if (!targets.empty() || undoing.message.depth == 0 || contains(undoing.message.subject, "/revert-"))
      return;
    undoing.reverts = undoing.message.depth % 2 == 1;
    join(attempt_for(title_key(undoing.message.subject), kNowhere, true), undoing);
  }

  // A pull request tells of one revert twice, in its commit and in its merge.
  std::size_t attempt_for(const std::string& title, Place tried, bool may_be_retold) {
    if (const auto same = attempt_at_.find(tried); same != attempt_at_.end()) return same->second;
    const auto namesake = attempt_named_.find(title);
    if (may_be_retold && namesake != attempt_named_.end()) {
      const Attempt& earlier = attempts_[namesake->second];
      if (tried == kNowhere ||
          (earlier.undoings.back().place < tried && !commits_[tried].pull_request.empty()))
        return namesake->second;
    }
    attempts_.push_back({.tried = tried, .title = title});
    if (tried != kNowhere) attempt_at_[tried] = attempts_.size() - 1;
    return attempt_named_[title] = attempts_.size() - 1;
  }

  void join(std::size_t attempt, const Undoing& undoing) {
    attempts_[attempt].undoings.push_back(undoing);
    undone_at_[undoing.place] = {attempt, undoing.reverts};
  }

  struct Undone {
    std::size_t attempt;
    bool reverts;
  };
  std::vector<Brief> commits_;
  std::vector<Undoing> undoings_;
  std::vector<Attempt> attempts_;
  std::unordered_map<std::string, std::vector<Place>> by_id_, by_pull_request_, by_title_;
  std::unordered_map<Place, Undone> undone_at_;
  std::unordered_map<Place, std::size_t> attempt_at_;
  std::unordered_map<std::string, std::size_t> attempt_named_;
};

using Details = std::unordered_map<std::string, Commit>;

Details details_of(Git& git, const RevertHistory& history) {
  constexpr std::size_t kMostArguments = 400;  // Windows takes a command line of 32,767 characters.
  Details details;
  Git::Arguments batch;
  const auto ask = [&] {
    batch.insert(batch.begin(), "--no-walk=unsorted");
    for_each_commit(git, batch, Detail::files,
                    [&](Commit& commit) { return details[commit.id] = commit, true; });
    batch.clear();
  };
  for (const Attempt& attempt : history.attempts()) {
    if (!attempt.undoings.back().reverts) continue;
    batch.push_back(attempt.tried == kNowhere ? attempt.undoings.front().commit.id
                                              : history.id_of(attempt.tried));
    for (const Place place : attempt.namesakes) batch.push_back(history.id_of(place));
    if (batch.size() >= kMostArguments) ask();
  }
  if (!batch.empty()) ask();
  return details;
}

// One commit may revert several.
std::string dead_end_id(const Attempt& attempt, const Undoing& undoing, const RevertHistory& history) {
  const bool is_one_of_several = undoing.message.commits.size() > 1 && attempt.tried != kNowhere;
  return undoing.commit.id.substr(0, 12) +
         (is_one_of_several ? "/" + history.id_of(attempt.tried).substr(0, 12) : "");
}

void fill_dead_end(Record& record, const Attempt& attempt, const Undoing& revert, const Commit& tried) {
  record.kind = Kind::dead_end;
  record.title = "Reverted: " + attempt.title;
  record.author = revert.commit.author;
  record.created = record.updated = revert.commit.at;
  record.commit = revert.commit.id;
  for (const Undoing& undoing : std::views::reverse(attempt.undoings)) {
    if (undoing.reverts && !contains(record.body, undoing.message.reason))
      add_paragraph(record.body, {}, undoing.message.reason);
  }
  const bool is_known = attempt.tried != kNowhere;
  add_paragraph(record.body, {},
                fmt::format("Tried{}, and reverted in {}{}.", is_known ? " in " + tried.id.substr(0, 12) : "",
                            revert.commit.id.substr(0, 12),
                            record.body.empty() ? ", whose message gives no reason" : ""));
  if (is_known) add_paragraph(record.body, "What was tried", description_of(tried.message));
  for (const std::string& path : tried.files) {
    if (!path.starts_with(".worklog/")) record.files.push_back(path);
  }
}

}  // namespace

Store read_reverts(Git& git) {
  const RevertHistory history(git);
  Details details = details_of(git, history);
  const auto& layout = git.layout();
  const bool is_in_subfolder = layout && !layout->prefix.empty();
  Store store;
  for (const Attempt& attempt : history.attempts()) {
    const std::vector<Undoing>& undoings = attempt.undoings;
    Commit& tried =
        details[attempt.tried == kNowhere ? undoings.front().commit.id : history.id_of(attempt.tried)];
    std::ranges::sort(tried.files);
    const auto again = std::ranges::find_if(attempt.namesakes, [&](Place place) {
      return std::ranges::any_of(details[history.id_of(place)].files, [&](const std::string& path) {
        return std::ranges::binary_search(tried.files, path);
      });
    });
    // Of the last reverts in a row, the first is the one that undid it.
    auto revert = undoings.end();
    while (again == attempt.namesakes.end() && revert != undoings.begin() && (revert - 1)->reverts) --revert;
    const Commit& last =
        again == attempt.namesakes.end() ? undoings.back().commit : details[history.id_of(*again)];
    for (const Undoing& earlier : std::ranges::subrange(undoings.begin(), revert)) {
      if (earlier.reverts) {
        store.withdrawals.push_back(
            {dead_end_id(attempt, earlier, history), last.at, "The change was applied again."});
      }
    }
    if (revert == undoings.end()) {
      ++store.left["applied again"];
    } else if (tried.files.empty() && is_in_subfolder) {
      ++store.left["outside this folder"];
    } else {
      add_record(store, "commit " + revert->commit.id.substr(0, 12), [&](Record& record) {
        record.id = dead_end_id(attempt, *revert, history);
        fill_dead_end(record, attempt, *revert, tried);
      });
    }
  }
  return store;
}

}  // namespace worklog::imports
