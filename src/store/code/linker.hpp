#pragma once

#include <string>
#include <vector>

#include "src/store/code/target.hpp"

// Makes a write's links from its arguments and its text. It reads files and may ask git, so it runs before
// the writers' lock is taken.
namespace worklog {

struct LinkRequest {
  std::vector<std::string> given;  // As they were typed.
  std::vector<std::string> texts;  // Whatever these name is linked too.
  std::vector<Link> task_links;    // Where to look first for what the texts name.
  std::string working_folder;
};

struct Linking {
  std::vector<Link> links;           // Each once: the given ones in their order, then the automatic ones.
  std::vector<std::string> remarks;  // Whole sentences, for the reply.
};

// Throws for a given range that is backwards, or outside its file.
Linking make_links(Tracker& tracker, const LinkRequest& request);

}  // namespace worklog
