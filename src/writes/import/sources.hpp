#pragma once

#include <span>
#include <string>
#include <vector>

#include "src/store/git/git.hpp"
#include "src/writes/import/folder.hpp"

// The one table of what can be imported, and where each is usually kept.
namespace worklog::imports {

// Where to look.
struct Site {
  Git& git;  // Its folder is the root.
  std::string home;
};

struct Source {
  std::string_view name;
  std::string_view holds;  // Such as "decision records".
  Form form = Form::folder;
  std::vector<std::string_view> usual_places;  // From the root.
  Store (*read)(const SourceFiles&) = nullptr;
  std::string (*configured_place)(const Site&) = nullptr;  // Empty if there is none.
};

std::span<const Source> sources();

// The places of this source that exist. For a history, the root.
std::vector<std::string> places_of(const Source& source, const Site& site);
// What a PATH stands for: `.taskmaster` for the file in it, `docs` for its `adr`.
std::string place_meant_by(const Source& source, const std::string& path);

Store read_store(const Source& source, const std::vector<std::string>& places, const Site& site);

// A sentence on what could be brought in, or nothing. It is cheap enough for a hook: it opens no record, and
// looks at the latest commits only.
std::string import_hint(const Site& site);

}  // namespace worklog::imports
