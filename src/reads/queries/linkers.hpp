#pragma once

#include <span>
#include <string>
#include <vector>

#include "src/reads/queries/viewer.hpp"

// From the identities of links back to what has them.
namespace worklog {

// All that ever had one of the links, each once. Some may since have unlinked it.
struct Linkers {
  std::vector<TaskRef> tasks;
  std::vector<EventRef> entries;
};
Linkers linkers_of(const State& state, std::span<const Symbol> identities);

// Where the file of that link is now. The latest link speaks for all of its identity, as it is the likeliest
// to know the file's last content.
std::string where_file_went(const Viewer& viewer, Symbol identity);

// The kinds of entry that say something lasting about code.
constexpr bool is_lasting(Kind kind) {
  return kind == Kind::dead_end || kind == Kind::decision || kind == Kind::note || kind == Kind::rule;
}

// This checkout's current entries of those kinds that have a link, or only those with an anchor; newest
// first.
enum class LinkKind : std::uint8_t { any, anchor };
std::vector<EventRef> linked_notes(const State& state, LinkKind wanted);

// The same for two entries that say the same thing about the same code.
std::uint64_t likeness_of(const Viewer& viewer, EventRef entry);

}  // namespace worklog
