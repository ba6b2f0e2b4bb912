#include "src/service/linking.hpp"

#include <algorithm>
#include <span>

#include "src/service/relinking.hpp"
#include "src/store/code/linker.hpp"

namespace worklog {
namespace {

// Where a name in the text is looked for first. A task with more files than this says little by them.
constexpr std::size_t kMostTaskLinks = 40;

std::vector<std::string> texts_of(const ToolSpec& tool, const Arguments& arguments) {
  std::vector<std::string> texts;
  for (const ArgumentSpec& argument : tool.arguments) {
    if (argument.type != ArgumentType::title && !argument.is_prose()) continue;
    for (std::string& text : arguments.json()[argument.name].texts()) texts.push_back(std::move(text));
  }
  return texts;
}

LinkRequest request_for(const LinkingPlace& place, const ToolSpec& tool, const Arguments& arguments) {
  LinkRequest wanted{.given = arguments["files"].texts(), .working_folder = place.working_folder};
  if (arguments.has("path")) wanted.given.emplace(wanted.given.begin(), arguments.text("path"));
  if (place.is_users_own) return wanted;
  wanted.texts = texts_of(tool, arguments);
  const std::vector<HeldLink> held = links_of(place.viewer.state(), arguments.text("task"), {});
  wanted.task_links = place.viewer.links(std::span(held).last(std::min(held.size(), kMostTaskLinks)));
  return wanted;
}

}  // namespace

void add_links(const LinkingPlace& place, const ToolSpec& tool, const std::vector<Link>& inherited,
               Draft& draft, WriteCall& call) {
  Tracker& tracker = place.viewer.tracker();
  Linking linking = make_links(tracker, request_for(place, tool, draft.arguments));
  if (draft.arguments.has("path")) draft.arguments.set("path", linking.links.front().path);
  draft.arguments.erase("files");
  for (std::string& remark : linking.remarks) call.remarks.push_back(std::move(remark));

  for (const Link& link : inherited) {
    if (auto retaken = tracker.retake(link)) add_once(draft.links, std::move(*retaken));
  }
  for (Link& link : linking.links) {
    if (const auto absolute = tracker.paths().locate(link.path); place.is_users_own && absolute)
      link = {.path = tracker.paths().fold_outside(*absolute), .hash = link.hash};
    // What a successor inherits says more of a file than that its text names it.
    if (link.is_automatic && !link.is_anchor() && std::ranges::count(draft.links, link.path, &Link::path) > 0)
      continue;
    add_once(draft.links, std::move(link));
  }
  if (tool.argument("unlink") != nullptr) relink(place, draft, call);
}

}  // namespace worklog
