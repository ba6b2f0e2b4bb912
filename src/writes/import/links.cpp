#include "src/writes/import/links.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/store/code/linker.hpp"
#include "src/store/code/named_files.hpp"
#include "src/writes/import/history.hpp"

namespace worklog::imports {
namespace {

// Listing a commit's files costs some ten times as much as reading its message.
// Reverts get fewer, since importing them should take little more than reading the history does.
constexpr int kCommitsToLookBack = 5000;
constexpr int kCommitsToLookBackForReverts = 300;
// Searching for a text's names can take 100 ms in a large repository. After this long, only paths are linked.
constexpr Millis kSearchAllowance = 20 * kSecond;

// When each of some files last changed on this branch, as far as the latest commits tell.
class FileAges {
 public:
  FileAges(Git& git, const std::unordered_set<std::string>& paths, Millis oldest_note, int most_commits) {
    if (paths.empty()) return;
    // A file counts as changed now unless git tracks it and sees no change.
    const std::string tracked = git.ask({"ls-files", "-z"}, {}, kHistoryPatience).value_or("");
    const auto changed = git.ask({"diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--"},
                                 {}, kHistoryPatience);
    if (!changed) return;
    for (const std::string_view path : split(tracked, '\0')) {
      if (paths.contains(std::string(path))) last_changes_[std::string(path)];
    }
    for (const std::string_view path : split(*changed, '\0')) last_changes_.erase(std::string(path));
    std::size_t unseen = last_changes_.size();
    if (unseen == 0) return;
    for_each_commit(git, {fmt::format("--max-count={}", most_commits)}, Detail::files,
                    [&](const Commit& commit) {
                      horizon_ = commit.at;
                      for (const std::string& path : commit.files) {
                        const auto file = last_changes_.find(path);
                        if (file == last_changes_.end() || !file->second.commit.empty()) continue;
                        file->second = {.commit = commit.id, .at = commit.at};
                        --unseen;
                      }
                      return unseen > 0 && commit.at >= oldest_note;
                    });
  }

  bool is_as_it_was(const std::string& path, const PlannedEvent& note) const {
    const auto file = last_changes_.find(path);
    if (file == last_changes_.end()) return false;
    const auto& [commit, at] = file->second;
    return commit.empty() ? horizon_ && *horizon_ < note.at : commit == note.commit || at < note.at;
  }

 private:
  struct Change {
    std::string commit;  // Empty if it lies beyond the horizon.
    Millis at = 0;
  };
  std::unordered_map<std::string, Change> last_changes_;
  std::optional<Millis> horizon_;
};

// Where git needs longer than one text is allowed, each text would ask it afresh, and in vain.
void survey_once(Survey& survey) try {
  survey.set_deadline(platform::steady_now() + kSearchAllowance);
  survey.all_files();
  survey.uncommitted();
} catch (const OutOfTime&) {
  return;
}

std::vector<std::string> texts_of(const Draft& draft) {
  std::vector<std::string> texts;
  for (const char* key : {"title", "body", "decision", "consequences", "summary"}) {
    if (const std::string_view text = draft.arguments.json()[key].text(); !text.empty())
      texts.emplace_back(text);
  }
  return texts;
}

std::vector<Link> links_for(const PlannedEvent& event, Tracker& tracker, bool may_search) {
  const std::string& root = tracker.git().folder();
  std::vector<Link> links;
  std::vector<std::string> given;
  for (const Link& link : event.draft.links) {
    links.push_back({.path = link.path, .hash = tracker.hash(link.path)});
    given.push_back(link.path);
  }
  const std::vector<std::string> texts = texts_of(event.draft);
  if (may_search) {
    for (Link& link :
         make_links(tracker, {.texts = texts, .task_links = links, .working_folder = root}).links) {
      if (link.is_anchor() || std::ranges::count(given, link.path) == 0) links.push_back(std::move(link));
    }
  } else {
    std::set<std::string> named(given.begin(), given.end());
    for (const NamedFile& mention : file_mentions(texts, given, tracker.paths(), root)) {
      if (!mention.path.empty() && named.size() < given.size() + kMostNamedFiles &&
          named.insert(mention.path).second)
        links.push_back({.path = mention.path, .hash = tracker.hash(mention.path), .is_automatic = true});
    }
  }
  // A stranger may have written the text, and it must not reach for the user's other files.
  std::erase_if(links, [](const Link& link) { return !is_in_repository(link.path) || !link.hash; });
  return links;
}

std::optional<PlannedEvent> linking_event(const PlannedEvent& note, std::vector<Link> links,
                                          const FileAges& ages) {
  Draft draft{.tool = Tool::link_files};
  std::string name = "links of " + note.draft.id;
  for (Link& link : links) {
    if (link.path != note.own_file && !ages.is_as_it_was(link.path, note)) {
      if (!link.is_automatic) continue;  // The note's own line has the path.
      link.hash.reset();
      link.sig.clear();
      if (link.symbol.empty()) link.lines = link.in = "";
    }
    if (std::ranges::count(draft.links, identity_of(link), identity_of) > 0) continue;
    name +=
        fmt::format("\n{} {} {} {}", identity_of(link), link.hash.value_or(0), link.lines, link.is_automatic);
    draft.links.push_back(std::move(link));
  }
  if (draft.links.empty()) return std::nullopt;
  if (note.draft.tool == Tool::create_task) {
    draft.arguments.set("task", note.draft.arguments["task"]);
  } else {
    draft.arguments.set("entry", note.draft.id);
  }
  return stamped(std::move(draft), note.source, name, note.at, note.order + 1);
}

}  // namespace

void add_links(Plan& plan, Tracker& tracker, const ShowProgress& show_progress) {
  std::vector<std::pair<const PlannedEvent*, std::vector<Link>>> notes;
  for (const PlannedEvent& event : plan.events) {
    const Tool tool = event.draft.tool;
    if (tool == Tool::create_task || tool == Tool::log_entry || tool == Tool::record_decision ||
        event.draft.arguments.has("summary"))
      notes.emplace_back(&event, std::vector<Link>());
  }
  // What is still open and what is recent has the first claim on the time for searching.
  std::ranges::stable_sort(notes, {}, [](const auto& note) {
    return std::pair(note.first->is_of_closed_task, -note.first->order);
  });

  // A commit's files are known, and the code that it named went with it.
  const bool are_reverts = !notes.empty() && !notes.front().first->commit.empty();
  if (!are_reverts && !notes.empty()) survey_once(tracker.survey());
  const Millis deadline = platform::steady_now() + kSearchAllowance;
  std::unordered_set<std::string> paths;
  Millis oldest = std::numeric_limits<Millis>::max();
  for (std::size_t done = 0; auto& [event, links] : notes) {
    const bool may_search = platform::steady_now() < deadline;
    if (!may_search) {
      ++plan.account
            .remarks["texts were linked by their paths only, as the search for names ran out of time"];
    }
    links = links_for(*event, tracker, may_search && !are_reverts);
    for (const Link& link : links) {
      if (event->at == kUndated || link.path == event->own_file) continue;
      paths.insert(link.path);
      oldest = std::min(oldest, event->at);
    }
    show_progress(++done, notes.size());
  }

  const FileAges ages(tracker.git(), paths, oldest,
                      are_reverts ? kCommitsToLookBackForReverts : kCommitsToLookBack);
  std::vector<PlannedEvent> linking;
  for (auto& [event, links] : notes) {
    if (auto made = linking_event(*event, std::move(links), ages)) linking.push_back(std::move(*made));
  }
  std::ranges::move(linking, std::back_inserter(plan.events));
}

}  // namespace worklog::imports
