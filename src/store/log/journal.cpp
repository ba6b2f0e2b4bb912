#include "src/store/log/journal.hpp"

#include "src/base/support/hash.hpp"
#include "src/store/log/append.hpp"

namespace worklog {
namespace {

// Two files of this size hold some 8,000 writes, and add only milliseconds to a start.
constexpr std::uint64_t kFileBytes = std::uint64_t{2} << 20;
constexpr Millis kJournalPatience = 500;

std::string older_file(const LogFolder& folder) { return folder.path() + "/older.jsonl"; }

}  // namespace

Journal::Journal(Git& git, Disk& disk)
    : git_(git), disk_(disk), log_([this]() -> std::vector<std::string> {
        const auto place = folder();
        if (!place) return {};
        return {older_file(*place), place->main_file()};
      }) {}

std::optional<LogFolder> Journal::folder() {
  const auto& layout = git_.layout();
  if (!layout) return std::nullopt;
  // Logs in different subfolders of one repository keep apart.
  const std::string suffix = layout->prefix.empty() ? "" : "-" + file_name_for(layout->prefix);
  return LogFolder(layout->common_folder + "/worklog" + suffix, layout->common_folder);
}

void Journal::copy(std::string_view line) noexcept {
  try {
    const auto place = folder();
    const auto lock = place ? place->try_lock(kJournalPatience) : std::nullopt;
    if (!place || !lock) return;
    const std::uint64_t size = platform::stamp_of(place->main_file()).size;
    if (size > 0 && size + line.size() > kFileBytes)
      platform::rename_over(place->main_file(), older_file(*place));
    append_lines(disk_, *place, place->main_file(), line, platform::Durability::scratch);
  } catch (const std::exception&) {
    return;
  }
}

EventLog& Journal::log() {
  log_.catch_up();
  return log_;
}

std::vector<EventRef> Journal::recoverable(const State& checkout) {
  const EventIndex& events = log_.state().events();
  std::vector<EventRef> lacking;
  for (EventRef ref{0}; ref < events.size(); ++ref) {
    if (checkout.events().find(events, ref) == kNone) lacking.push_back(ref);
  }
  if (lacking.empty()) return lacking;
  const std::string& branch = git_.branch();
  std::erase_if(lacking,
                [&](EventRef ref) { return events.branches()[events.context(ref).branch] != branch; });
  events.sort(lacking);
  return lacking;
}

}  // namespace worklog
