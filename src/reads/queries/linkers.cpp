#include "src/reads/queries/linkers.hpp"

#include <algorithm>

#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

template <class Ref>
void sort_unique(std::vector<Ref>& rows) {
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
}

}  // namespace

Linkers linkers_of(const State& state, std::span<const Symbol> identities) {
  const EventIndex& events = state.events();
  Linkers linkers;
  for (const Symbol identity : identities) {
    for (const EventRef ref : state.files().linked_by(identity)) {
      if (const TaskRef task = state.task_of(ref); task != kNone) linkers.tasks.push_back(task);
      if (const EventRef entry = events[ref].is_entry() ? ref : state.entry_of(ref); entry != kNone)
        linkers.entries.push_back(entry);
    }
  }
  sort_unique(linkers.tasks);
  sort_unique(linkers.entries);
  return linkers;
}

std::string where_file_went(const Viewer& viewer, Symbol identity) {
  const State& state = viewer.state();
  const std::string_view path = state.events().paths()[state.files().path_of(identity)];
  const std::vector<Link>& links = viewer.log().event(state.files().linked_by(identity).back()).links;
  const auto link = std::ranges::find(links, path, &Link::path);
  return viewer.tracker()
      .follow({.path = std::string(path), .hash = link == links.end() ? std::nullopt : link->hash})
      .path;
}

std::vector<EventRef> linked_notes(const State& state, LinkKind wanted) {
  std::vector<Symbol> identities;
  for (Symbol identity{0}; identity < state.files().size(); ++identity) {
    const Symbol path = state.files().path_of(identity);
    if (path != kNone && (wanted == LinkKind::any || path != identity)) identities.push_back(identity);
  }
  std::vector<EventRef> notes = linkers_of(state, identities).entries;
  std::erase_if(notes, [&](EventRef ref) {
    return !is_lasting(state.events()[ref].kind) || !state.events()[ref].is_own() || !state.is_current(ref);
  });
  state.events().sort(notes);
  std::ranges::reverse(notes);
  return notes;
}

std::uint64_t likeness_of(const Viewer& viewer, EventRef entry) {
  const State& state = viewer.state();
  const EventHeader& header = state.events()[entry];
  // What a test run or a pull request says is mostly not in its text.
  if (header.kind == Kind::test_run || header.kind == Kind::pr)
    return hash_bytes(state.events().id_of(entry));
  const Event& event = viewer.log().event(entry);
  // "Done" on two tasks is two things.
  std::string text = fmt::format("{} {} {}\n{}", name_of(header.kind), name_of(header.status),
                                 is_lasting(header.kind) ? "" : event.task, trim(event.title));
  for (const std::string_view part : event.prose) text.append(1, '\0').append(trim(part));
  for (const HeldLink& link : entry_links(state, entry))
    text.append(1, '\0').append(state.events().paths()[link.identity]);
  return hash_bytes(text);
}

}  // namespace worklog
