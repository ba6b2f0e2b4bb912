#include "src/base/support/hash.hpp"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace worklog {

std::uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string file_name_for(std::string_view key) { return fmt::format("{:016x}", hash_bytes(key)); }

Uuid derived_uuid(std::string_view source) {
  const XXH128_hash_t hash = XXH3_128bits(source.data(), source.size());
  return with_version({.high = hash.high64, .low = hash.low64}, 8);
}

}  // namespace worklog
