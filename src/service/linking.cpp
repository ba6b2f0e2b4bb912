#include "src/service/linking.hpp"

#include <algorithm>

#include "src/reads/queries/resolve.hpp"
#include "src/store/code/linker.hpp"

namespace worklog {
namespace {

std::vector<std::string> texts_of(const ToolSpec& tool, const Arguments& arguments) {
  std::vector<std::string> texts;
  for (const ArgumentSpec& argument : tool.arguments) {
    if (argument.type != ArgumentType::title && !argument.is_prose()) continue;
    for (std::string& text : arguments.json()[argument.name].texts()) texts.push_back(std::move(text));
  }
  return texts;
}

// As they are stored, which for another program's line may be a spelling of its own.
std::vector<std::string> identities_to_unlink(const LinkingPlace& place, const Arguments& arguments) {
  const std::vector<Link> held =
      place.viewer.links(links_of(place.viewer.state(), arguments.text("task"), arguments.text("entry")));
  Paths& paths = place.viewer.tracker().paths();
  std::vector<std::string> identities;
  for (const std::string& given : arguments["unlink"].texts()) {
    const std::string folded = paths.fold(given, place.working_folder);
    const auto link =
        std::ranges::find(held, folded, [&](const Link& known) { return paths.fold(known.path); });
    const std::string& identity = link == held.end() ? folded : link->path;
    if (std::ranges::count(identities, identity) == 0) identities.push_back(identity);
  }
  return identities;
}

}  // namespace

void add_links(const LinkingPlace& place, const ToolSpec& tool, const std::vector<Link>& inherited,
               Draft& draft, WriteCall& call) {
  Tracker& tracker = place.viewer.tracker();
  Arguments& arguments = draft.arguments;
  LinkRequest wanted{.given = arguments["files"].texts(), .working_folder = place.working_folder};
  if (arguments.has("path")) wanted.given.emplace(wanted.given.begin(), arguments.text("path"));
  if (!place.is_users_own) wanted.texts = texts_of(tool, arguments);
  Linking linking = make_links(tracker, wanted);
  if (arguments.has("path")) arguments.set("path", linking.links.front().path);
  if (arguments.has("unlink"))
    arguments.set("unlink", Json::array_of(identities_to_unlink(place, arguments)));
  arguments.erase("files");

  for (Link link : inherited) {
    link.hash = tracker.hash(link.path);
    draft.links.push_back(std::move(link));
  }
  for (Link& link : linking.links) {
    if (const auto absolute = tracker.paths().locate(link.path); place.is_users_own && absolute)
      link.path = tracker.paths().fold_outside(*absolute);
    if (std::ranges::count(draft.links, identity_of(link), identity_of) == 0)
      draft.links.push_back(std::move(link));
  }
  for (std::string& remark : linking.remarks) call.remarks.push_back(std::move(remark));
}

}  // namespace worklog
