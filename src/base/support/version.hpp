#pragma once

#include <string_view>

namespace worklog {

std::string_view program_version();

}  // namespace worklog
