#pragma once

#include <map>
#include <optional>
#include <string>

#include "schema/link.hpp"
#include "src/store/code/search.hpp"

namespace worklog {

enum class FileState : std::uint8_t { fresh, changed, missing, not_checked };

std::string_view name_of(FileState state);

// Where a link's code is now, and whether it is still what was linked.
struct Whereabouts {
  FileState state = FileState::not_checked;
  std::string path;    // As it is stored, unless the code is now in another file.
  std::string symbol;  // Empty for a range and for a whole file.
  std::string lines;   // Empty for a whole file, and for code that was not found.
};

// Follows links to where their code is now. An unchanged file costs its hash, a changed one its outline, and
// only code that has left its place is searched for. The searches of one call share an allowance of time.
class Tracker {
 public:
  Tracker(Paths& paths, Git& git, const LogFolder& folder)
      : paths_(paths),
        git_(git),
        folder_(folder),
        files_(paths),
        survey_(git),
        search_(paths, files_, survey_, folder) {}

  Paths& paths() const { return paths_; }
  Git& git() const { return git_; }
  const LogFolder& folder() const { return folder_; }
  FileCache& files() { return files_; }
  Survey& survey() { return survey_; }

  // Nothing for what cannot be hashed: a URL, a folder, or a file that is absent, unreadable or too large.
  std::optional<std::uint64_t> hash(std::string_view stored_path) {
    return files_.hash(std::string(stored_path));
  }
  Whereabouts follow(const Link& link);

  // The link taken afresh where its code is now; nothing if that is gone. A range that changed becomes a link
  // to the definition around it, so the identity may differ. What cannot be checked comes back as it was.
  std::optional<Link> retake(const Link& link);

  // False only if no link with this path and symbol (for a range, its `in`, or "*" if that is unknown) would
  // be followed to that file, or into that folder. It asks git nothing.
  bool may_have_moved_to(std::string_view stored_path, std::string_view symbol, const std::string& folded);

  // Whether the link's code, whitespace aside and wherever it was, differs between that commit and the
  // working tree. False if that cannot be told.
  bool differs_since(const Link& link, const std::string& commit);

  // The repository's files whose path ends in this name; none if git is too slow to say.
  std::vector<std::string> files_called(std::string_view short_name);

  // Lets this call search for longer: for a command whose whole purpose is to follow links.
  void allow(Millis more) { spent_ -= more; }
  // Ends a call: what was learnt goes to local/, and what could not be trusted beyond the call is forgotten.
  void rest();

 private:
  struct Found {
    FileState state = FileState::not_checked;
    std::optional<anchors::Place> place;
  };
  // How the working tree differs from one commit.
  struct Comparison {
    std::map<std::string, char> changed;          // Git's letter for each path, on either side.
    std::map<std::string, std::string> formerly;  // The old name of each renamed file.
    std::map<std::string, FileCache::SourcePointer> old_sources;
  };

  // Runs it against the call's allowance, and gives nothing if that runs out.
  template <class Work>
  auto in_time(Work work) -> std::optional<decltype(work())> {
    const Millis started = start_clock();
    std::optional<decltype(work())> result;
    try {
      result = work();
    } catch (const OutOfTime&) {
      result.reset();
    }
    stop_clock(started);
    return result;
  }
  Millis start_clock();
  void stop_clock(Millis started);

  Whereabouts follow_file(const Link& link);
  Whereabouts follow_absent(const std::string& path, std::uint64_t hash);
  Found find(const anchors::Anchor& anchor, const Link& link);
  Found find_changed(const anchors::Anchor& anchor, const std::string& path,
                     std::optional<std::uint64_t> hash);

  // differences.cpp
  Comparison& comparison_with(const std::string& commit);
  FileCache::SourcePointer old_source(const std::string& commit, const std::string& path);
  bool file_differs(const std::string& commit, const std::string& stored, const Whereabouts& now);
  bool code_differs(const std::string& commit, const anchors::Anchor& anchor, const std::string& stored,
                    const Found& now);

  Paths& paths_;
  Git& git_;
  const LogFolder& folder_;
  FileCache files_;
  Survey survey_;
  CodeSearch search_;
  // The rest lasts for one call.
  Millis spent_ = 0;
  std::map<std::pair<std::string, std::uint64_t>, Whereabouts> absent_;
  std::map<std::string, Found> searched_;
  std::map<std::string, Comparison> comparisons_;
};

}  // namespace worklog
