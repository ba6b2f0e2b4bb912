#include "src/store/log/receipts.hpp"

#include "src/store/log/append.hpp"

namespace worklog {
namespace {

using platform::File;

constexpr std::string_view kWaitingName = "receipts.jsonl";
constexpr Millis kReceiptPatience = 200;

}  // namespace

Receipts::Receipts(Ledger& ledger, Segments& segments, Git& git, Disk& disk)
    : ledger_(ledger),
      segments_(segments),
      git_(git),
      disk_(disk),
      waiting_([path = ledger.folder.local(kWaitingName)] { return std::vector{path}; }) {}

void Receipts::anticipate() {
  const bool will_ask = answer_.path.empty() && !platform::is_folder(ledger_.folder.segment_folder()) &&
                        platform::is_file(ledger_.folder.main_file());
  if (will_ask) git_.anticipate_sees_change(ledger_.folder.main_file());
}

bool Receipts::can_take_receipt(const std::string& path) {
  // A read leaves the mending of a torn line to the next write.
  if (!platform::is_file(path) || !ends_in_newline(File(path, File::Mode::read))) return false;
  if (!git_.is_repository()) return true;
  Answer now{path, git_.index_stamp(), platform::stamp_of(path), ledger_.log.generation()};
  // A changed file stays changed for as long as it only grows.
  const bool holds =
      now.path == answer_.path && now.index == answer_.index &&
      (answer_.is_changed ? now.generation == answer_.generation && now.file.is_same_file(answer_.file)
                          : now.file == answer_.file);
  if (!holds) {
    now.is_changed = git_.sees_change(path);
    answer_ = std::move(now);
  }
  return answer_.is_changed;
}

void Receipts::record(const std::string& line) noexcept {
  try {
    const std::optional<File> lock = ledger_.folder.try_lock(kReceiptPatience);
    const std::optional<std::string> target = lock ? segments_.current() : std::nullopt;
    if (target && can_take_receipt(*target)) {
      append_lines(disk_, ledger_.folder, *target, line, platform::Durability::scratch);
    } else {
      const File file(ledger_.folder.writable_local(kWaitingName), File::Mode::append);
      file.append(ends_in_newline(file) ? line : "\n" + line);
    }
  } catch (const std::exception&) {
    answer_ = {};
  }
}

EventLog& Receipts::waiting() {
  waiting_.catch_up();
  waiting_.close();
  return waiting_;
}

std::string Receipts::waiting_lines() const {
  const std::string path = ledger_.folder.local(kWaitingName);
  if (!platform::is_file(path)) return {};
  const File file(path, File::Mode::read);
  LineReader reader = platform::lines_of(file);
  EventParser parser;
  std::string lines;
  for (Line line; reader.next(line);) {
    // Receipts alone, since a cloned repository may have committed this file.
    if (parser.parse(line).kind == LineKind::event && is_receipt(parser.event().tool))
      lines.append(line.text) += '\n';
  }
  return lines;
}

void Receipts::clear_waiting() const { platform::remove_path(ledger_.folder.local(kWaitingName)); }

}  // namespace worklog
