#include "src/store/code/linker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/quote.hpp"
#include "src/store/code/named_files.hpp"

namespace worklog {

Linking make_links(Tracker& tracker, const LinkRequest& request) {
  Paths& paths = tracker.paths();
  std::vector<std::string> given;
  for (const std::string& path : request.given) {
    std::string folded = paths.fold(path, request.working_folder);
    if (std::ranges::count(given, folded) == 0) given.push_back(std::move(folded));
  }
  Linking linking;
  std::vector<std::string> absent;
  for (const std::string& path : given) {
    linking.links.push_back({.path = path, .hash = tracker.hash(path)});
    if (const auto place = paths.locate(path); place && !platform::exists(*place)) absent.push_back(path);
  }
  for (const std::string& path : named_files(request.texts, given, paths, request.working_folder))
    linking.links.push_back({.path = path, .hash = tracker.hash(path), .is_automatic = true});
  if (!absent.empty()) {
    linking.remarks.push_back(
        fmt::format("Linked without a hash, as there is no such file: {}{}.", in_quotes(absent.front(), 80),
                    absent.size() > 1 ? fmt::format(" and {} more", absent.size() - 1) : ""));
  }
  return linking;
}

}  // namespace worklog
