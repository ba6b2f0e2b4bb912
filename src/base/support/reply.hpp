#pragma once

#include <string>

namespace worklog {

// What a tool call comes to.
struct Reply {
  std::string text;
  bool is_error = false;
};

}  // namespace worklog
