#include "src/store/code/tracker.hpp"

#include <algorithm>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "schema/limits.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

// CRLF is read as LF, so that a Windows checkout agrees with the others. Git tells text from binary this way
// too.
std::uint64_t hash_content(const platform::File& file, std::uint64_t size) {
  constexpr std::uint64_t kPiece = 256 << 10;
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  bool is_text = true;
  for (std::uint64_t offset = 0; offset < size;) {
    std::string piece = platform::read_range(file, offset, std::min(kPiece, size - offset));
    if (piece.empty()) break;
    if (offset == 0) is_text = piece.find('\0') >= 8000;
    if (piece.size() == kPiece && piece.back() == '\r') piece.pop_back();  // Its LF may open the next piece.
    offset += piece.size();
    if (is_text && contains(piece, "\r")) piece = replace_all(piece, "\r\n", "\n");
    XXH3_64bits_update(&state, piece.data(), piece.size());
  }
  return XXH3_64bits_digest(&state);
}

}  // namespace

std::string_view name_of(FileState state) {
  switch (state) {
    case FileState::fresh: return "fresh";
    case FileState::changed: return "changed";
    case FileState::missing: return "missing";
    default: return "not_checked";
  }
}

std::optional<std::uint64_t> Tracker::hash_at(const std::string& path, const platform::FileStamp& stamp) {
  if (stamp.type != platform::FileType::regular || stamp.size > limits::kHashedFileBytes) return std::nullopt;
  if (const auto found = known_.find(path); found != known_.end() && found->second.stamp == stamp)
    return found->second.hash;
  try {
    const bool is_young = platform::is_too_young_to_trust(stamp);
    const std::uint64_t hash = hash_content({path, platform::File::Mode::read}, stamp.size);
    known_[path] = {.stamp = stamp, .hash = hash, .is_young = is_young};
    has_young_ |= is_young;
    return hash;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<std::uint64_t> Tracker::hash(std::string_view stored_path) {
  const auto path = paths_.locate(stored_path);
  return path ? hash_at(*path, platform::stamp_of(*path)) : std::nullopt;
}

FileState Tracker::state(std::string_view stored_path, std::optional<std::uint64_t> stored_hash) {
  const auto path = stored_hash ? paths_.locate(stored_path) : std::nullopt;
  if (!path) return FileState::not_checked;
  const platform::FileStamp stamp = platform::stamp_of(*path);
  if (stamp.type == platform::FileType::missing) {
    const bool belongs_here =
        is_in_repository(stored_path) || platform::is_folder(platform::parent_of(*path));
    return belongs_here ? FileState::missing : FileState::not_checked;
  }
  const auto current = hash_at(*path, stamp);
  if (!current) return FileState::not_checked;
  return current == stored_hash ? FileState::fresh : FileState::changed;
}

Whereabouts Tracker::follow(const Link& link) {
  return {
      .state = state(link.path, link.hash), .path = link.path, .symbol = link.symbol, .lines = link.lines};
}

void Tracker::rest() {
  if (std::exchange(has_young_, false))
    std::erase_if(known_, [](const auto& file) { return file.second.is_young; });
}

}  // namespace worklog
