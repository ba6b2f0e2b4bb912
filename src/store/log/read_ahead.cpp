#include "src/store/log/read_ahead.hpp"

#include <algorithm>
#include <thread>

namespace worklog {
namespace {

constexpr std::uint64_t kBlockBytes = 256 << 10;
// How far a block's last line may run past its end.
constexpr std::uint64_t kOverrun = 128 << 10;
constexpr std::size_t kBlocksAhead = 8;
// The rest of the file may be one endless line, so a guess must not cost much.
constexpr std::uint64_t kMostGuessedRows = 2 << 20;
// With more, they would only wait for the thread that keeps the indexes.
constexpr unsigned kMostThreads = 4;

}  // namespace

ReadAhead::~ReadAhead() {
  const std::scoped_lock lock(mutex_);
  scheduled_ = size_;
  changed_.notify_all();
}

const ReadAhead::Block* ReadAhead::block_at(std::uint64_t offset) {
  std::unique_lock lock(mutex_);
  scheduled_ = std::max(scheduled_, offset);
  if (!own_tools_) {
    if (size_ < offset + 4 * kBlockBytes) return nullptr;
    own_tools_ = Tools{};
    const unsigned threads = std::min(std::thread::hardware_concurrency(), kMostThreads);
    while (helpers_.size() + 1 < threads) helpers_.push_back(std::async([this] { help(); }));
  }
  while (!pending_.empty() || scheduled_ < size_) {
    if (pending_.empty() || !pending_.front().is_ready) {
      parse_or_wait(*own_tools_, lock);
    } else if (pending_.front().end > offset) {
      return &pending_.front();
    } else {
      spare_.splice(spare_.begin(), pending_, pending_.begin());
      changed_.notify_all();
    }
  }
  return nullptr;
}

void ReadAhead::help() {
  Tools tools;
  for (std::unique_lock lock(mutex_); scheduled_ < size_;) parse_or_wait(tools, lock);
}

// The reader's thread parses too while it has nothing else to do, since waking a core is slow.
void ReadAhead::parse_or_wait(Tools& tools, std::unique_lock<std::mutex>& lock) {
  if (scheduled_ >= size_ || pending_.size() >= kBlocksAhead) {
    changed_.wait(lock);
    return;
  }
  if (spare_.empty()) spare_.emplace_back();
  pending_.splice(pending_.end(), spare_, spare_.begin());
  Block& block = pending_.back();
  block.is_ready = false;
  block.end = scheduled_ += kBlockBytes;
  lock.unlock();
  try {
    parse(block, tools);
  } catch (const std::exception&) {
    // The reader takes this block by itself, and meets the cause there.
    block.start = block.stop = ~std::uint64_t{0};
  }
  lock.lock();
  block.is_ready = true;
  changed_.notify_all();
}

void ReadAhead::parse(Block& block, Tools& tools) const {
  block.events.headers.clear();
  block.events.tables.clear();
  const std::uint64_t begin = block.end - kBlockBytes;
  // From the byte before, which tells whether a line starts exactly here.
  std::uint64_t next = begin == 0 ? 0 : begin - 1;
  tools.reader.restart(
      [&](char* buffer, std::size_t capacity) {
        const std::uint64_t wanted =
            next < block.end ? block.end - next : std::min<std::uint64_t>(4096, block.end + kOverrun - next);
        const std::size_t count = file_.read_at(next, buffer, std::min<std::uint64_t>(capacity, wanted));
        next += count;
        return count;
      },
      next);
  Line line;
  if (begin > 0) tools.reader.next(line);
  block.start = block.stop = line.end;
  while (block.stop < block.end && tools.reader.next(line) && line.has_newline &&
         line.text.size() <= kOverrun && tools.parser.parse(line).kind == LineKind::event) {
    const Location location{line.text_offset, static_cast<std::uint32_t>(line.text.size()), file_number_};
    block.events.headers.push_back(block.events.tables.header_for(tools.parser.event(), location));
    block.stop = line.end;
  }
  // The first block stands for the file, so that the table of ids need not grow step by step.
  block.events.rows_to_come =
      begin == 0 ? std::min(block.events.headers.size() * size_ / kBlockBytes, kMostGuessedRows) : 0;
}

}  // namespace worklog
