#include "src/store/log/other_log.hpp"

#include <algorithm>
#include <iterator>

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/hash.hpp"
#include "src/store/log/journal.hpp"

namespace worklog {
namespace {

// Some eight lines, each with a random id. Files that agree on so many at one offset agree up to there.
constexpr std::uint64_t kSampleBytes = 4096;

std::uint64_t shared_length(const platform::File& theirs, const std::string& our_path) {
  if (!platform::is_file(our_path)) return 0;
  const platform::File ours(our_path, platform::File::Mode::read);
  std::uint64_t same = 0;  // In samples.
  std::uint64_t different = std::min(ours.stamp().size, theirs.stamp().size) / kSampleBytes + 1;
  while (different - same > 1) {
    const std::uint64_t middle = (same + different) / 2;
    const auto sample = [&](const platform::File& file) {
      return platform::read_range(file, (middle - 1) * kSampleBytes, kSampleBytes);
    };
    (sample(ours) == sample(theirs) ? same : different) = middle;
  }
  // One sample back, so that no id is cut in two.
  return same == 0 ? 0 : (same - 1) * kSampleBytes;
}

}  // namespace

bool OtherLog::read_end(const std::string& path, const std::string& our_copy, End& end) {
  const platform::FileStamp stamp = platform::stamp_of(path);
  if (stamp == end.stamp) return false;
  const bool only_grew = stamp.is_same_file(end.stamp) && stamp.size > end.stamp.size && end.read_to > 0;
  if (!only_grew) end = {};
  end.stamp = stamp;
  if (stamp.type != platform::FileType::regular) return true;
  try {
    const platform::File file(path, platform::File::Mode::read);
    LineReader reader = platform::lines_of(file, only_grew ? end.read_to : shared_length(file, our_copy));
    for (Line line; reader.next(line);) {
      if (const std::string_view id = id_in_line(line.text); !id.empty())
        end.id_hashes.push_back(hash_bytes(id));
      if (line.has_newline) end.read_to = line.end;
    }
  } catch (const Error&) {
    end = {.stamp = stamp};
  }
  return true;
}

void OtherLog::list_segments(const LogFolder& ours, const LogFolder& theirs) {
  const platform::FileStamp stamp = platform::stamp_of(theirs.segment_folder());
  if (stamp == segments_when_listed_) return;
  segments_when_listed_ = platform::is_too_young_to_trust(stamp) ? platform::FileStamp{.size = 1} : stamp;
  segments_.clear();
  std::ranges::set_difference(platform::names_in(theirs.segment_folder()),
                              platform::names_in(ours.segment_folder()), std::back_inserter(segments_));
  for (std::string& name : segments_) name.insert(0, theirs.segment_folder() + "/");
}

bool OtherLog::refresh(const LogFolder& ours, const LogFolder& theirs, const std::string& waiting_file) {
  list_segments(ours, theirs);
  std::map<std::string, End> earlier = std::exchange(ends_, {});
  bool has_changed = false;
  const auto read = [&](const std::string& path, const std::string& our_copy) {
    auto known = earlier.extract(path);
    has_changed |= read_end(path, our_copy, ends_[path] = known ? std::move(known.mapped()) : End{});
  };
  read(theirs.main_file(), ours.main_file());
  for (const std::string& segment : segments_) read(segment, {});
  if (!waiting_file.empty()) read(waiting_file, {});
  if (!has_changed && earlier.empty()) return false;

  sorted_.clear();
  for (const auto& [path, end] : ends_)
    sorted_.insert(sorted_.end(), end.id_hashes.begin(), end.id_hashes.end());
  std::ranges::sort(sorted_);
  return true;
}

bool OtherLog::has(std::uint64_t id_hash) const { return std::ranges::binary_search(sorted_, id_hash); }

}  // namespace worklog
