#pragma once

#include "src/service/linking.hpp"

namespace worklog {

// Completes a link_files call from where the code of the links in force is now. With only an entry, it takes
// them all afresh; a file that it is given has its anchors taken afresh too; and `unlink` may use a link's
// present name. On a task, what that means for each entry becomes a further event.
void relink(const LinkingPlace& place, Draft& draft, WriteCall& call);

// Unless a link with its identity is there.
void add_once(std::vector<Link>& links, Link link);

}  // namespace worklog
