#include "src/store/code/sightings.hpp"

#include <algorithm>
#include <utility>

#include "schema/ids.hpp"
#include "src/base/platform/system.hpp"
#include "src/store/code/memo.hpp"

namespace worklog {
namespace {

constexpr std::string_view kSightingsMemo = "places.json";
constexpr std::size_t kMostSightings = 10'000;

}  // namespace

void Sightings::catch_up() {
  if (std::exchange(is_current_, true)) return;
  const platform::FileStamp stamp = platform::stamp_of(folder_.local(kSightingsMemo));
  if (std::exchange(stamp_, stamp) == stamp) return;
  const Json memo = load_memo(folder_, kSightingsMemo);
  const Millis now = platform::now();
  for (const auto& [key, row] : memo.members()) {
    const auto number = [&fields = row](std::string_view name) {
      return fields[name].integer().value_or(-1);
    };
    const bool is_possible = number("outcome") >= 0 &&
                             number("outcome") <= static_cast<int>(Sighting::Outcome::unfinished) &&
                             number("since") >= 0 && number("searched") >= 0 && number("searched") <= now;
    if (!is_possible) continue;
    if (row.has("path")) destinations_[std::string(row["from"].text())].emplace(row["path"].text());
    sightings_[key] = {.outcome = static_cast<Sighting::Outcome>(number("outcome")),
                       .from = std::string(row["from"].text()),
                       .path = std::string(row["path"].text()),
                       .symbol = std::string(row["symbol"].text()),
                       .hash = parse_hash(row["hash"].text()),
                       .sketch = anchors::parse_sketch(row["sketch"].text()),
                       .since = number("since"),
                       .searched = number("searched"),
                       .epoch = number("epoch")};
  }
}

std::optional<Sighting> Sightings::find(const std::string& key) {
  catch_up();
  const auto found = sightings_.find(key);
  return found == sightings_.end() ? std::nullopt : std::optional(found->second);
}

const std::set<std::string>& Sightings::destinations(const std::string& from) {
  catch_up();
  return destinations_[from];
}

void Sightings::keep(const std::string& key, Sighting sighting) {
  catch_up();
  if (!sighting.path.empty()) destinations_[sighting.from].insert(sighting.path);
  sightings_[key] = std::move(sighting);
  is_dirty_ = true;
}

void Sightings::rest() {
  is_current_ = false;
  if (!std::exchange(is_dirty_, false)) return;
  if (sightings_.size() > kMostSightings) {
    std::vector<Millis> times;
    times.reserve(sightings_.size());
    for (const auto& [key, sighting] : sightings_) times.push_back(sighting.searched);
    std::ranges::sort(times, std::greater{});
    std::erase_if(sightings_,
                  [&](const auto& row) { return row.second.searched < times[kMostSightings / 2]; });
  }
  Json::Object rows;
  for (const auto& [key, sighting] : sightings_) {
    Json row = Json::object({{"outcome", static_cast<int>(sighting.outcome)},
                             {"since", sighting.since},
                             {"searched", sighting.searched},
                             {"epoch", sighting.epoch}});
    row.set_unless_empty("from", sighting.from)
        .set_unless_empty("path", sighting.path)
        .set_unless_empty("symbol", sighting.symbol);
    if (sighting.hash) row.set("hash", format_hash(*sighting.hash));
    if (sighting.sketch) row.set("sketch", anchors::format_sketch(*sighting.sketch));
    rows.push_back({key, std::move(row)});
  }
  save_memo(folder_, kSightingsMemo, std::move(rows));
  stamp_ = platform::stamp_of(folder_.local(kSightingsMemo));
}

}  // namespace worklog
