#include "src/store/log/segments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

constexpr std::string_view kMemo = "segment";

bool is_segment_name(std::string_view name) {
  return name.ends_with(".jsonl") &&
         std::ranges::all_of(name, [](char c) { return is_ascii_alnum(c) || is_one_of(c, "-."); });
}

}  // namespace

std::optional<std::string> Segments::current() {
  if (!platform::is_folder(folder_.segment_folder())) return folder_.main_file();
  if (!platform::is_file(folder_.local(kMemo))) return std::nullopt;
  const std::string name = platform::read_range({folder_.local(kMemo), platform::File::Mode::read}, 0, 100);
  std::string path = folder_.segment_folder() + "/" + name;
  if (!is_segment_name(name) || !platform::is_file(path)) return std::nullopt;

  const platform::FileStamp index = git_.index_stamp();
  if (path != known_untracked_ || index != index_when_asked_) {
    if (git_.may_track(path)) return std::nullopt;
    known_untracked_ = path;
    index_when_asked_ = index;
  }
  return path;
}

std::string Segments::for_write(Millis now) {
  if (auto path = current()) return *path;
  const std::string name = fmt::format("{}-{:012x}.jsonl", format_date(now), platform::random_bits() >> 16);
  platform::replace_file(folder_.writable_local(kMemo), name, platform::Durability::scratch);
  return folder_.segment_folder() + "/" + name;
}

}  // namespace worklog
