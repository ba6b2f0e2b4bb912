#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "schema/ids.hpp"

// XXH3, unseeded: the same on every machine, so these may be stored.
namespace worklog {

std::uint64_t hash_bytes(std::string_view bytes);

// A file name that is safe whatever the key holds.
std::string file_name_for(std::string_view key);

// The same id in every clone that derives it from this source.
Uuid derived_uuid(std::string_view source);

}  // namespace worklog
