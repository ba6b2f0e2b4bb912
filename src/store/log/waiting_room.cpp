#include "src/store/log/waiting_room.hpp"

#include <charconv>

#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"
#include "src/store/log/append.hpp"

namespace worklog {

std::string WaitingRoom::folder() const {
  const auto home = journal_.folder();
  return home ? home->path() + "/waiting" : "";
}

std::vector<std::string> WaitingRoom::files() const {
  const std::string room = folder();
  std::vector<std::string> paths;
  if (!platform::is_folder(room)) return paths;
  for (const std::string& name : platform::names_in(room)) {
    if (name.ends_with(".jsonl")) paths.push_back(fmt::format("{}/{}", room, name));
  }
  return paths;
}

std::string WaitingRoom::file_for(const std::string& place) const {
  return fmt::format("{}/{}.jsonl", folder(), file_name_for(place));
}

std::string WaitingRoom::own_file() const {
  if (!platform::is_folder(folder())) return {};
  const std::string file = file_for(journal_.place());
  return platform::is_file(file) ? file : "";
}

bool WaitingRoom::add(std::string_view lines) const {
  const auto home = journal_.folder();
  if (!home || !home->is_writable()) return false;
  const platform::File lock = home->lock();
  platform::make_folders(folder());
  append_lines(disk_, *home, file_for(journal_.place()), lines, platform::Durability::synced);
  return true;
}

std::string WaitingRoom::lines_in(const std::string& file) {
  return event_lines_in(file, [](Tool /*tool*/) { return true; });
}

std::vector<FormerName> former_names(Git& git) {
  const std::string branch = git.branch();
  const auto& layout = git.layout();
  std::vector<FormerName> names;
  if (!layout || branch.empty()) return names;
  // Either form of a reflog's line has the time, then the zone, a tab and the message.
  const auto read = [&](const Line& line) {
    constexpr std::string_view kRenamed = "\tBranch: renamed refs/heads/";
    const std::size_t tab = line.text.find(kRenamed);
    if (tab == std::string_view::npos) return;
    const std::string head = replace_all(line.text.substr(0, tab), "{", " ");
    const auto words = split(head, ' ');
    if (words.size() < 2) return;
    const std::string_view time = words[words.size() - 2];
    std::uint32_t seconds = 0;
    std::from_chars(time.data(), time.data() + time.size(), seconds);
    const std::string_view rest = line.text.substr(tab + kRenamed.size());
    names.push_back({std::string(rest.substr(0, rest.find(' '))), (seconds + Millis{1}) * kSecond});
  };
  if (layout->has_reftable()) {
    git.for_each_line(
        {"log", "--walk-reflogs", "--date=raw", "--format=%gd%x09%gs", "refs/heads/" + branch, "--"},
        Git::kPatience, read);
  } else if (const std::string path = layout->common_folder + "/logs/refs/heads/" + branch;
             platform::is_file(path)) {
    const platform::File file(path, platform::File::Mode::read);
    LineReader reader = platform::lines_of(file);
    for (Line line; reader.next(line);) read(line);
  }
  return names;
}

}  // namespace worklog
