#include "src/reads/briefing/nearby_notes.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "src/reads/queries/linkers.hpp"

namespace worklog {
namespace {

// So that one much-discussed file costs neither all the rows nor a walk over its whole history.
constexpr std::size_t kNotesOfOneLink = 8;

int weight_of(Kind kind) { return kind == Kind::dead_end ? 2 : static_cast<int>(kind == Kind::decision); }

void add_notes_with(const State& state, Symbol identity, std::vector<EventRef>& notes) {
  const EventIndex& events = state.events();
  std::array<std::size_t, 3> found{};
  for (const EventRef linker : std::views::reverse(state.files().linked_by(identity))) {
    const EventRef entry = events[linker].is_entry() ? linker : state.entry_of(linker);
    if (entry == kNone || !is_lasting(events[entry].kind) || events[entry].kind == Kind::rule) continue;
    std::size_t& count = found[weight_of(events[entry].kind)];
    if (count == kNotesOfOneLink || !state.is_current(entry)) continue;
    if (std::ranges::count(entry_links(state, entry), identity, &HeldLink::identity) == 0) continue;
    notes.push_back(entry);
    if (++count == kNotesOfOneLink && events[entry].kind == Kind::dead_end) return;
  }
}

}  // namespace

void NearbyNotes::find_moved(const Viewer& viewer, const std::string& state_of_tree) {
  if (state_of_tree != state_of_tree_ || viewer.log().generation() != generation_) *this = {};
  state_of_tree_ = state_of_tree;
  generation_ = viewer.log().generation();
  const State& state = viewer.state();
  for (; looked_at_ < state.files().size(); ++looked_at_) {
    const std::string path(state.events().paths()[state.files().path_of(looked_at_)]);
    if (path.empty() || !is_in_repository(path) || !viewer.tracker().files().is_absent(path)) continue;
    if (std::string now = where_file_went(viewer, looked_at_); now != path)
      moved_to_.emplace(std::move(now), looked_at_);
  }
}

std::vector<EventRef> NearbyNotes::on(const Viewer& viewer, const std::vector<std::string>& files,
                                      const std::string& state_of_tree, std::size_t most) {
  if (files.empty()) return {};
  find_moved(viewer, state_of_tree);
  const State& state = viewer.state();
  const EventIndex& events = state.events();
  std::vector<std::vector<EventRef>> by_file;
  for (const std::string& file : files) {
    std::vector<EventRef> notes;
    for (const Symbol identity : state.files().links_into(events.paths().find(file)))
      add_notes_with(state, identity, notes);
    for (auto [moved, end] = moved_to_.equal_range(file); moved != end; ++moved)
      add_notes_with(state, moved->second, notes);
    std::ranges::sort(notes, [&](EventRef a, EventRef b) {
      const int difference = weight_of(events[a].kind) - weight_of(events[b].kind);
      return difference != 0 ? difference > 0 : events.before(b, a);
    });
    if (!notes.empty()) by_file.push_back(std::move(notes));
    if (by_file.size() == most) break;
  }
  std::vector<EventRef> chosen;
  std::unordered_set<EventRef> seen;
  for (std::size_t turn = 0; !by_file.empty() && chosen.size() < most; ++turn) {
    for (const std::vector<EventRef>& notes : by_file) {
      if (chosen.size() < most && seen.insert(notes[turn]).second) chosen.push_back(notes[turn]);
    }
    std::erase_if(by_file, [&](const std::vector<EventRef>& notes) { return notes.size() == turn + 1; });
  }
  return chosen;
}

}  // namespace worklog
