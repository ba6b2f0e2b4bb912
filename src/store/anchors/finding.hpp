#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/store/anchors/anchor.hpp"

// Finding an anchor's code in files as they are now. The caller takes these steps in their order, and the
// first that gives a place wins. A name is strong evidence and likeness is weak, so each step asks for more
// likeness.
namespace worklog::anchors {

struct Place {
  std::string path;
  std::string symbol;  // The definition that it is, or that is around it.
  Lines lines;         // For a range that changed, all of that definition.
  bool is_fresh = false;
  int score = 0;
};

// In its own file: under the same symbol, or under the same name in another scope.
std::optional<Place> find_at_home(const Anchor& anchor, const Source& source);

// How another file stands to the anchor's own.
struct Kinship {
  bool is_home_gone = false;
  bool is_namesake = false;  // It has the same base name.
};

// Gathers definitions of the same name from other files.
class Contest {
 public:
  explicit Contest(const Anchor& anchor) : anchor_(anchor) {}

  void enter(const Source& source, Kinship kinship);
  std::optional<Place> winner() const;

 private:
  struct Entrant {
    Place place;
    int rank = 0;
  };

  const Anchor& anchor_;
  std::vector<Entrant> entrants_;
};

// Under another name, in its own file or in one that took that file's place.
std::optional<Place> find_renamed(const Anchor& anchor, const Source& source);

// Under the symbol that it was last seen with, which is believed only if the code bears it out.
std::optional<Place> find_again(const Anchor& anchor, const Source& source, const std::string& symbol);

bool is_alike(const Place& place);
// Whether no further search could give a better place.
bool is_beyond_doubt(const Place& place);

}  // namespace worklog::anchors
