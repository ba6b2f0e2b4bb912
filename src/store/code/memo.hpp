#pragma once

#include <string>
#include <string_view>

#include "src/base/json/json.hpp"
#include "src/store/log/log_folder.hpp"

// Files in local/ that only save work. Neither function fails: a memo may be absent, damaged or a stranger's,
// and the checkout may be read-only.
namespace worklog {

// Null if there is none to be had.
Json load_memo(const LogFolder& folder, std::string_view name);
// Does nothing where worklog is not in use.
void save_memo(const LogFolder& folder, std::string_view name, const Json& content);

}  // namespace worklog
