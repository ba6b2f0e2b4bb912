#include "src/store/code/search.hpp"

#include <algorithm>
#include <utility>

#include "src/base/platform/system.hpp"

namespace worklog {
namespace {

// Code that has been gone this long is not being moved, so it is looked for only now and then. Otherwise
// every hook would pay a `git status` for the links of an old log.
constexpr Millis kSettledAfter = 10 * kMinute;
constexpr Millis kSettledFor = kMinute;
// Timestamps are coarse, and a call takes time.
constexpr Millis kStampSlack = 3 * kSecond;
// A repository that cannot be read in this long is too large for processes that start afresh, as hooks do.
constexpr Millis kFairTrial = 400;
constexpr Millis kRetryLargeAfter = 5 * kMinute;
constexpr std::string_view kWholeSweep = "sweep";

}  // namespace

std::int64_t CodeSearch::epoch() {
  if (!epoch_) epoch_ = survey_.epoch();
  return *epoch_;
}

bool CodeSearch::is_settled(const Sighting& sighting) {
  const Millis now = platform::now();
  return now - sighting.since > kSettledAfter && now - sighting.searched < kSettledFor &&
         sighting.epoch == epoch();
}

void CodeSearch::visit_kin(const std::vector<std::string>& files, const std::string& kin,
                           const Visit& visit) const {
  const anchors::Language* language = anchors::language_of(kin);
  const std::string_view extension = anchors::extension_of(kin);
  for (const std::string& path : files) {
    if (anchors::extension_of(path) != extension &&
        (language == nullptr || anchors::language_of(path) != language))
      continue;
    survey_.check_time();
    if (path != kin) visit(path);
  }
}

void CodeSearch::sweep(const std::string& kin, const std::optional<Sighting>& last, const Visit& visit) {
  if (last) {
    // While git has done nothing, whatever changed differs from HEAD.
    const bool is_same_epoch = last->epoch == epoch() && !survey_.uncommitted().head.empty();
    return visit_kin(
        is_same_epoch ? survey_.uncommitted().present : survey_.all_files(), kin,
        [&](const std::string& path) {
          const platform::FileStamp& stamp = files_.stamp(path);
          if (std::max(stamp.modified, stamp.changed) / 1'000'000 + kStampSlack >= last->searched)
            visit(path);
        });
  }
  const std::string key(kWholeSweep);
  const auto failure = has_swept_ ? std::nullopt : sightings_.find(key);
  if (failure && platform::now() - failure->searched < kRetryLargeAfter) throw OutOfTime{};
  has_swept_ = true;
  const bool is_fair_trial = survey_.deadline() - platform::steady_now() >= kFairTrial;
  try {
    visit_kin(survey_.all_files(), kin, visit);
  } catch (const OutOfTime&) {
    if (is_fair_trial) sightings_.keep(key, {.searched = platform::now()});
    throw;
  }
}

void CodeSearch::remember(const std::string& key, const std::string& from, Sighting sighting, bool settles) {
  sighting.from = from;
  sighting.searched = platform::now();
  sighting.since = settles ? 0 : sighting.searched;
  sighting.epoch = epoch();
  const auto last = sightings_.find(key);
  if (last && last->outcome == sighting.outcome && last->path == sighting.path &&
      last->symbol == sighting.symbol && last->hash == sighting.hash) {
    if (last->epoch == sighting.epoch && sighting.searched - last->searched < kSettledFor) return;
    sighting.since = last->since;
  }
  sightings_.keep(key, std::move(sighting));
}

void CodeSearch::rest() {
  renames_.rest();
  sightings_.rest();
  epoch_.reset();
  added_by_hash_.reset();
  likenesses_.clear();
}

}  // namespace worklog
