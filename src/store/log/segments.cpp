#include "src/store/log/segments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

constexpr std::string_view kNameMemo = "segment";
constexpr std::string_view kProofMemo = "segment-untracked";

bool is_segment_name(std::string_view name) {
  return name.ends_with(".jsonl") &&
         std::ranges::all_of(name, [](char c) { return is_ascii_alnum(c) || is_one_of(c, "-."); });
}

}  // namespace

std::string Segments::read_memo(std::string_view name) const {
  if (!platform::is_file(folder_.local(name))) return {};
  return platform::read_range({folder_.local(name), platform::File::Mode::read}, 0, 100);
}

std::optional<std::string> Segments::last_written() const {
  const std::string name = read_memo(kNameMemo);
  const std::string path = folder_.segment_folder() + "/" + name;
  return is_segment_name(name) && platform::is_file(path) ? std::optional(path) : std::nullopt;
}

// While the index is locked, a `git add` may be taking the segment in.
std::string Segments::proof_for(const std::string& path) {
  const bool is_locked = git_.is_index_locked();
  const platform::FileStamp index = git_.index_stamp();
  return file_name_for(
      fmt::format("{} {} {} {} {} {}", path, is_locked, index.inode, index.born, index.size, index.changed));
}

void Segments::look() {
  if (!platform::is_folder(folder_.segment_folder())) return;
  const std::optional<std::string> path = last_written();
  if (!path) return;
  const std::string proof = proof_for(*path);
  if (proof == read_memo(kProofMemo) || proof == refuted_ || git_.is_index_locked()) return;
  if (git_.may_track(*path)) {
    refuted_ = proof;
  } else {
    platform::replace_file(folder_.writable_local(kProofMemo), proof, platform::Durability::scratch);
  }
}

std::optional<std::string> Segments::current() {
  if (!platform::is_folder(folder_.segment_folder())) return folder_.main_file();
  const std::optional<std::string> path = last_written();
  return path && proof_for(*path) == read_memo(kProofMemo) ? path : std::nullopt;
}

std::string Segments::for_write(Millis now) {
  if (auto path = current()) return *path;
  const std::string name = fmt::format("{}-{:012x}.jsonl", format_date(now), platform::random_bits() >> 16);
  std::string path = folder_.segment_folder() + "/" + name;
  platform::replace_file(folder_.writable_local(kNameMemo), name, platform::Durability::scratch);
  platform::replace_file(folder_.writable_local(kProofMemo), proof_for(path), platform::Durability::scratch);
  return path;
}

}  // namespace worklog
