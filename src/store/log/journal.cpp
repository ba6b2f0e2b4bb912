#include "src/store/log/journal.hpp"

#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"
#include "src/store/log/append.hpp"

namespace worklog {
namespace {

// Two files of this size hold some 8,000 writes, and add only milliseconds to a start.
constexpr std::uint64_t kFileBytes = std::uint64_t{2} << 20;
// A larger import would push out events that exist nowhere else, and can itself be run again.
constexpr std::size_t kLargestImport = kFileBytes / 8;
// Its lock is held for an append, or at most a sync.
constexpr Millis kJournalPatience = 2 * kSecond;

std::string older_file(const LogFolder& folder) { return folder.path() + "/older.jsonl"; }
std::string places_beside(const std::string& file) { return file + ".places"; }

template <class Visit>
void for_each_line_of(const std::string& path, Visit visit) {
  if (!platform::is_file(path)) return;
  const platform::File file(path, platform::File::Mode::read);
  LineReader reader = platform::lines_of(file);
  for (Line line; reader.next(line);) visit(line.text);
}

}  // namespace

std::string place_name(const std::string& git_folder, const std::string& branch) {
  return branch.empty() ? ":" + file_name_for(git_folder) : branch;
}

std::string_view id_in_line(std::string_view line) {
  constexpr std::string_view kKey = R"("id":")";  // Within a text, its quotation marks would be escaped.
  const std::size_t key = line.rfind(kKey);
  if (key == std::string_view::npos) return {};
  line.remove_prefix(key + kKey.size());
  return line.substr(0, line.find('"'));
}

Journal::Journal(Git& git, Disk& disk)
    : git_(git), disk_(disk), log_([this]() -> std::vector<std::string> {
        const auto home = folder();
        if (!home) return {};
        return {older_file(*home), home->main_file()};
      }) {}

std::optional<LogFolder> Journal::folder() {
  const auto& layout = git_.layout();
  if (!layout) return std::nullopt;
  // Logs in different subfolders of one repository keep apart.
  const std::string suffix = layout->prefix.empty() ? "" : "-" + file_name_for(layout->prefix);
  return LogFolder(layout->common_folder + "/worklog" + suffix, layout->common_folder);
}

std::string Journal::place() {
  const std::string branch = git_.branch();
  const auto& layout = git_.layout();
  return place_name(layout ? layout->git_folder : "", branch);
}

bool Journal::copy(std::string_view lines) noexcept {
  try {
    const auto home = folder();
    if (!home) return false;
    const std::string here = place();
    std::string places;
    EventParser parser;
    for (const std::string_view line : split(lines, '\n')) {
      if (parser.parse(line).kind != LineKind::event) continue;
      if (parser.event().carries.source && lines.size() > kLargestImport) return false;
      if (parser.event().branch.empty()) places += fmt::format("{} {}\n", parser.event().id, here);
    }
    const auto lock = home->try_lock(kJournalPatience);
    if (!lock) return false;
    const std::string file = home->main_file();
    if (const std::uint64_t size = platform::stamp_of(file).size;
        size > 0 && size + lines.size() > kFileBytes) {
      platform::rename_over(file, older_file(*home));
      platform::remove_path(places_beside(older_file(*home)));
      if (platform::exists(places_beside(file)))
        platform::rename_over(places_beside(file), places_beside(older_file(*home)));
    }
    if (!places.empty()) platform::File(places_beside(file), platform::File::Mode::append).append(places);
    append_lines(disk_, *home, file, lines, platform::Durability::scratch);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void Journal::erase(const std::unordered_set<std::string>& ids) {
  const auto home = folder();
  if (!home) return;
  const platform::File lock = home->lock();
  for (const std::string& path : {older_file(*home), home->main_file()}) {
    std::string kept;
    for_each_line_of(path, [&](std::string_view line) {
      if (!ids.contains(std::string(id_in_line(line)))) kept.append(line) += '\n';
    });
    if (platform::exists(path)) platform::replace_file(path, kept, platform::Durability::synced);
  }
}

EventLog& Journal::log() {
  log_.catch_up();
  return log_;
}

std::unordered_map<std::string, std::string> Journal::unstated_places() {
  std::unordered_map<std::string, std::string> places;
  const auto home = folder();
  if (!home) return places;
  for (const std::string& path : {older_file(*home), home->main_file()}) {
    for_each_line_of(places_beside(path), [&](std::string_view line) {
      if (const auto columns = split(line, ' '); columns.size() == 2)
        places[std::string(columns[0])] = columns[1];
    });
  }
  return places;
}

std::optional<platform::File> Journal::lock_all_worktrees() {
  const auto home = folder();
  return home && home->is_writable() ? std::optional(home->lock("taking")) : std::nullopt;
}

}  // namespace worklog
