#include "src/service/repair.hpp"

#include "src/base/support/quote.hpp"
#include "src/store/log/append.hpp"

namespace worklog {
namespace {

using platform::File;

struct ByteRange {
  std::uint64_t start;
  std::uint64_t end;
};

struct Damage {
  std::vector<ByteRange> ranges;
  std::size_t lines = 0;
};

Damage find_damage(const File& file) {
  Damage damage;
  EventParser parser;
  LineReader reader = platform::lines_of(file);
  for (Line line; reader.next(line);) {
    if (!parser.parse(line).is_damage()) continue;
    ++damage.lines;
    if (damage.ranges.empty() || damage.ranges.back().end != line.start)
      damage.ranges.push_back({line.start, line.start});
    damage.ranges.back().end = line.end;
  }
  return damage;
}

void set_aside(const LogFolder& folder, const File& file, const Damage& damage) {
  const File aside(folder.writable_local(kSetAsideName), File::Mode::append);
  for (const ByteRange& range : damage.ranges) {
    if (!ends_in_newline(aside)) aside.append("\n");
    platform::copy_range(file, range.start, range.end, aside);
  }
  if (!ends_in_newline(aside)) aside.append("\n");
  aside.sync();
  platform::sync_folder(platform::parent_of(aside.path()));
}

std::size_t repair_file(const LogFolder& folder, const std::string& path) {
  std::string mended_path;
  std::size_t lines = 0;
  {
    const File file(path, File::Mode::read);
    const platform::FileStamp stamp = file.stamp();
    const Damage damage = find_damage(file);
    if (damage.lines == 0) return 0;
    folder.require_inside(path);
    set_aside(folder, file, damage);

    const File mended(folder.writable_local("repaired.tmp"), File::Mode::append);
    mended.truncate(0);
    std::uint64_t copied = 0;
    for (const ByteRange& range : damage.ranges) {
      platform::copy_range(file, copied, range.start, mended);
      copied = range.end;
    }
    platform::copy_range(file, copied, stamp.size, mended);
    mended.sync();
    if (platform::stamp_of(path) != stamp)
      throw Error("{} changed during the repair, and was left as it is; run worklog repair again", path);
    mended_path = mended.path();
    lines = damage.lines;
  }
  const std::string target = platform::real_path(path).value_or(path);
  platform::rename_over(mended_path, target);
  platform::sync_folder(platform::parent_of(target));
  return lines;
}

}  // namespace

std::string repair_log(Repository& repository) {
  const LogFolder& folder = repository.ledger.folder;
  if (!folder.is_in_use()) return "There is no log here, and so nothing to repair.\n";
  const File lock = folder.lock();
  std::string text;
  for (const std::string& path : folder.log_files()) {
    const std::size_t removed = platform::is_file(path) ? repair_file(folder, path) : 0;
    if (removed > 0) {
      text += fmt::format("Took {} out of {}.\n", counted(removed, "line"),
                          one_line(path.substr(repository.root.size() + 1)));
    }
  }
  text += text.empty()
              ? "No damaged lines.\n"
              : fmt::format("They are kept in {}/local/{}. If a merge is under way, run `git add {}`.\n",
                            kFolderName, kSetAsideName, kFolderName);
  const Problems left = repository.view_own_log().log().problems();
  if (left.total > left.newer_lines)
    text += "What is left needs a person's choice; `worklog verify` names it.\n";
  return text;
}

}  // namespace worklog
