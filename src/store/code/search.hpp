#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "src/store/anchors/finding.hpp"
#include "src/store/code/file_cache.hpp"
#include "src/store/code/renames.hpp"
#include "src/store/code/sightings.hpp"

namespace worklog {

// Looks for a file or for code that is no longer where its link says. The likeliest and cheapest places come
// first, and the whole repository last. How each search ended is remembered, so that the next one checks a
// single file, or only the files that have changed since. Every function may throw OutOfTime.
class CodeSearch {
 public:
  CodeSearch(Paths& paths, FileCache& files, Survey& survey, const LogFolder& folder)
      : paths_(paths), files_(files), survey_(survey), renames_(survey, folder), sightings_(folder) {}

  // Where the file went that is absent from this path.
  std::optional<std::string> find_file(const std::string& path, std::uint64_t hash);
  // Where the code went that anchors::find_at_home() does not find at this path.
  std::optional<anchors::Place> find_code(const anchors::Anchor& anchor, const std::string& path,
                                          std::optional<std::uint64_t> hash);
  // The names that commits have given the file, the latest first, and then the path itself.
  std::vector<std::string> names_of(const std::string& path);
  // Where that code was last seen, with no search; empty if it never was.
  std::string last_seen(const anchors::Anchor& anchor, const std::string& path);
  // Whether any code from the one file was last seen in the other, or in a file that has since gone.
  bool has_seen_move(const std::string& from, const std::string& to);

  void rest();

 private:
  struct Heir {
    std::optional<std::string> path;
    bool is_known_to_git = false;
  };
  using Visit = std::function<void(const std::string&)>;

  // file_search.cpp
  Sighting sighting_of(const std::string& file);
  Heir heir_of(const std::string& path, std::optional<std::uint64_t> hash);
  std::optional<std::string> uncommitted_heir(const std::string& path, std::optional<std::uint64_t> hash);
  std::optional<std::string> added_like(const std::string& deleted);
  const std::vector<std::string>& added_with(std::uint64_t hash);
  std::optional<std::string> only_copy(const std::string& path, const std::vector<std::string>& copies);

  // code_search.cpp
  std::optional<anchors::Place> check(const anchors::Anchor& anchor, const std::optional<Sighting>& sighting);
  std::string key_of(const anchors::Anchor& anchor, const std::string& path);
  std::optional<anchors::Place> among_others(const anchors::Anchor& anchor, const std::string& home,
                                             const std::optional<Sighting>& last);

  // search.cpp
  bool is_usable(const std::string& path) { return paths_.stays_inside(path) && files_.is_file(path); }
  bool is_settled(const Sighting& sighting);
  // Visits the files of the same kind as `kin` that the last search, if there was one, did not see.
  void sweep(const std::string& kin, const std::optional<Sighting>& last, const Visit& visit);
  void visit_kin(const std::vector<std::string>& files, const std::string& kin, const Visit& visit) const;
  // An outcome is settled once it has stood for a while, or at once if the caller says so.
  void remember(const std::string& key, const std::string& from, Sighting sighting, bool settles = false);
  std::int64_t epoch();

  Paths& paths_;
  FileCache& files_;
  Survey& survey_;
  Renames renames_;
  Sightings sightings_;
  bool has_swept_ = false;
  // The rest lasts for one call.
  std::optional<std::int64_t> epoch_;
  std::optional<std::unordered_map<std::uint64_t, std::vector<std::string>>> added_by_hash_;
  std::unordered_map<std::string, std::optional<std::string>> likenesses_;
};

}  // namespace worklog
