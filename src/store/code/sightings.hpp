#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "src/store/anchors/sig.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// How the last search for a link's code ended. It is a hint: the place is checked before it is believed.
struct Sighting {
  enum class Outcome : std::uint8_t { sure, likely, nowhere, unfinished };

  Outcome outcome = Outcome::unfinished;
  std::string from;  // The link's own path.
  std::string path;  // Where it was last seen, even if it has gone from there.
  std::string symbol;
  std::optional<std::uint64_t> hash;  // Of that file, then.
  std::optional<anchors::Sketch>
      sketch;              // Of the same, for a whole file: it tells an edit from another file.
  Millis since = 0;        // When a search first ended this way.
  Millis searched = 0;     // Files that have not changed since then need no second look.
  std::int64_t epoch = 0;  // See Survey::epoch().
};

// The sightings in local/, which is read only once some code is not where its link says.
class Sightings {
 public:
  explicit Sightings(const LogFolder& folder) : folder_(folder) {}

  std::optional<Sighting> find(const std::string& key);
  // The paths at which code from that file was last seen.
  const std::set<std::string>& destinations(const std::string& from);
  void keep(const std::string& key, Sighting sighting);
  void rest();

 private:
  void catch_up();

  const LogFolder& folder_;
  std::unordered_map<std::string, Sighting> sightings_;
  std::unordered_map<std::string, std::set<std::string>> destinations_;
  platform::FileStamp stamp_;  // Of the memo, which other processes write too.
  bool is_current_ = false;
  bool is_dirty_ = false;
};

}  // namespace worklog
