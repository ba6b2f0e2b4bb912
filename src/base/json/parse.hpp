#pragma once

#include <string_view>

#include "src/base/json/json.hpp"

namespace worklog {

struct ParsedJson {
  Json value;
  std::string_view problem;  // Empty if the text parsed; else, say, "not valid JSON".
};

ParsedJson parse_json(std::string_view text);

bool is_utf8(std::string_view text);

// The simdjson kernel that this processor runs, such as "haswell"; "fallback" means no vector instructions.
std::string json_kernel();

}  // namespace worklog
