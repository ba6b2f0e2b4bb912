#include "src/log/read_ahead.hpp"

#include <algorithm>

namespace worklog {
namespace {

using Block = ReadAhead::Block;

constexpr std::uint64_t kBlockBytes = 512 << 10;
// How far a block's last line may run past its end.
constexpr std::uint64_t kOverrun = 128 << 10;
constexpr std::size_t kBlocksAhead = 4;

std::unique_ptr<Block> parse_block(const platform::File& file, std::uint32_t file_number, std::uint64_t begin,
                                   std::unique_ptr<Block> block) {
  block->end = begin + kBlockBytes;
  block->events.headers.clear();
  block->events.tables = {};
  // From the byte before, which tells whether a line starts exactly here.
  std::uint64_t next = begin == 0 ? 0 : begin - 1;
  LineReader& reader = block->reader;
  reader.restart(
      [&](char* buffer, std::size_t capacity) {
        const std::uint64_t wanted = next < block->end
                                         ? block->end - next
                                         : std::min<std::uint64_t>(4096, block->end + kOverrun - next);
        const std::size_t count = file.read_at(next, buffer, std::min<std::uint64_t>(capacity, wanted));
        next += count;
        return count;
      },
      next);
  Line line;
  if (begin > 0) reader.next(line);
  block->start = block->stop = line.end;
  while (block->stop < block->end && reader.next(line) && line.has_newline && line.text.size() <= kOverrun &&
         block->parser.parse(line).kind == LineKind::event) {
    const Location location{line.text_offset, static_cast<std::uint32_t>(line.text.size()), file_number};
    block->events.headers.push_back(block->events.tables.header_for(block->parser.event(), location));
    block->stop = line.end;
  }
  return block;
}

}  // namespace

const Block* ReadAhead::block_at(std::uint64_t offset) {
  do {
    if (pending_.empty() && size_ < offset + 2 * kBlockBytes) return nullptr;
    for (scheduled_ = std::max(scheduled_, offset); pending_.size() < kBlocksAhead && scheduled_ < size_;
         scheduled_ += kBlockBytes) {
      pending_.push_back(std::async(parse_block, std::cref(file_), file_number_, scheduled_,
                                    current_ ? std::move(current_) : std::make_unique<Block>()));
    }
    current_ = pending_.front().get();
    pending_.pop_front();
  } while (current_->end <= offset);
  return current_.get();
}

}  // namespace worklog
