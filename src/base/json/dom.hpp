#pragma once

// simdjson.h is slow to compile and to lint, so only parse.cpp and log/event_parser.cpp include this.
#include <simdjson.h>

#include <string_view>

namespace worklog {

simdjson::dom::parser new_dom_parser();

std::string_view describe(simdjson::error_code error);

}  // namespace worklog
