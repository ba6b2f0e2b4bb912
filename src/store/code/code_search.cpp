#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "src/base/support/hash.hpp"
#include "src/store/code/search.hpp"

namespace worklog {

using anchors::Anchor;
using anchors::Place;

std::string CodeSearch::key_of(const Anchor& anchor, const std::string& path) {
  // Less is asked of a candidate once the code's own file is gone, so that is another search.
  return file_name_for(
      fmt::format("{}\n{}\n{}\n{}", path, anchor.symbol, format_sig(anchor.sig), files_.is_absent(path)));
}

std::string CodeSearch::last_seen(const Anchor& anchor, const std::string& path) {
  return sightings_.find(key_of(anchor, path)).value_or(Sighting{}).path;
}

bool CodeSearch::has_seen_move(const std::string& from, const std::string& to) {
  return std::ranges::any_of(sightings_.destinations(from), [&](const std::string& path) {
    return path == to || (paths_.stays_inside(path) && files_.is_absent(path));
  });
}

std::optional<Place> CodeSearch::check(const Anchor& anchor, const std::optional<Sighting>& sighting) {
  if (!sighting || sighting->path.empty()) return std::nullopt;
  const auto source = files_.source(sighting->path);
  return source ? find_again(anchor, *source, sighting->symbol) : std::nullopt;
}

// Under its own name in any other file, or under another in a file that has the name of its own.
std::optional<Place> CodeSearch::among_others(const Anchor& anchor, const std::string& home,
                                              const std::optional<Sighting>& last) {
  const bool is_home_gone = files_.is_absent(home);
  anchors::Contest contest(anchor);
  std::optional<Place> renamed;
  std::set<std::string> entered;
  const Visit enter = [&](const std::string& path) {
    const bool is_namesake = anchors::base_name(path) == anchors::base_name(home);
    const bool took_its_place = is_home_gone && is_namesake;
    const bool may_hold = took_its_place || anchor.symbol.empty() ||
                          files_.may_mention(path, anchors::bare_name(anchor.symbol));
    const auto source = may_hold && entered.insert(path).second ? files_.source(path) : nullptr;
    if (!source || !source->obstacle().empty()) return;
    contest.enter(*source, {.is_home_gone = is_home_gone, .is_namesake = is_namesake});
    auto place = took_its_place ? find_renamed(anchor, *source) : std::nullopt;
    if (place && (!renamed || place->score > renamed->score)) renamed = std::move(place);
  };
  const auto is_decided = [&] {
    const auto leader = contest.winner();
    return leader && is_beyond_doubt(*leader);
  };
  if (!last) {
    visit_kin(survey_.uncommitted().present, home, enter);
    if (!is_decided()) visit_kin(survey_.lately_committed(), home, enter);
  }
  if (!is_decided()) sweep(home, last, enter);
  const auto winner = contest.winner();
  return winner ? winner : renamed;
}

std::optional<Place> CodeSearch::find_code(const Anchor& anchor, const std::string& path,
                                           std::optional<std::uint64_t> hash) {
  using Outcome = Sighting::Outcome;
  const std::string key = key_of(anchor, path);
  auto last = sightings_.find(key);
  const Sighting seen = last.value_or(Sighting{});
  std::optional<Place> best = check(anchor, last);
  if (best && seen.outcome == Outcome::sure && (is_alike(*best) || files_.hash(seen.path) == seen.hash))
    return best;
  // Only a search that went everywhere, and whose finding still holds, spares us the files that it saw.
  if (seen.outcome != (best ? Outcome::likely : Outcome::nowhere)) last.reset();
  if (last && is_settled(*last)) return best;

  const auto conclude = [&](Outcome outcome) {
    remember(
        key, path,
        best ? Sighting{.outcome = outcome,
                        .path = best->path,
                        .symbol = best->symbol,
                        .hash = files_.hash(best->path)}
             : Sighting{
                   .outcome = Outcome::nowhere, .path = seen.path, .symbol = seen.symbol, .hash = seen.hash});
    return best;
  };
  // Its file, or the one that it was last seen in, under whatever name that has now.
  std::optional<Place> renamed;
  for (const auto& [home, home_hash] : {std::pair(path, hash), std::pair(seen.path, seen.hash)}) {
    if (home.empty() || !paths_.stays_inside(home)) continue;
    const bool is_gone = files_.is_absent(home);
    const auto source = files_.source(is_gone ? heir_of(home, home_hash).path.value_or(home) : home);
    if (!source) continue;
    if (auto place = is_gone ? find_at_home(anchor, *source) : std::nullopt) {
      best = std::move(place);
      return conclude(Outcome::sure);
    }
    if (!renamed) renamed = find_renamed(anchor, *source);
  }
  std::optional<Place> found =
      renamed && is_beyond_doubt(*renamed) ? renamed : among_others(anchor, path, last);
  if (!found) found = renamed;
  if (found && (!best || found->score > best->score)) best = found;
  return conclude(best && is_beyond_doubt(*best) ? Outcome::sure : Outcome::likely);
}

}  // namespace worklog
