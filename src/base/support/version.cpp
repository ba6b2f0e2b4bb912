#include "src/base/support/version.hpp"

namespace worklog {

std::string_view program_version() { return WORKLOG_VERSION; }

}  // namespace worklog
