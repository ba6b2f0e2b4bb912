#include "src/log/read_ahead.hpp"

#include <algorithm>

namespace worklog {
namespace {

using Block = ReadAhead::Block;

constexpr std::uint64_t kBlockBytes = 512 << 10;
// How far a block's last line may run past its end.
constexpr std::uint64_t kOverrun = 128 << 10;
constexpr std::size_t kBlocksAhead = 3;

// The parser's views die with the next line, so what the indexes need is copied.
void keep(Block& block, const Event& event, const Line& line) {
  if (block.count == block.lines.size()) block.lines.emplace_back();
  Block::Parsed& parsed = block.lines[block.count++];
  parsed.location = {.offset = line.text_offset, .length = static_cast<std::uint32_t>(line.text.size())};
  Event& kept = parsed.event = event;
  kept.title = {};
  kept.prose.clear();
  if (kept.uuid.high != 0) kept.id = {};
  if (kept.tool != Tool::unknown) kept.tool_name = {};
  const auto own = [&](std::string_view& text) {
    if (text.empty()) return;
    const std::size_t start = block.strings.size();
    text = std::string_view(block.strings.append(text)).substr(start);
  };
  for (std::string_view* text :
       {&kept.id, &kept.tool_name, &kept.task, &kept.session, &kept.author, &kept.branch})
    own(*text);
  for (Mention& mention : kept.mentions) own(mention.target);
}

std::unique_ptr<Block> parse_block(const platform::File& file, std::uint64_t begin,
                                   std::unique_ptr<Block> block) {
  block->end = begin + kBlockBytes;
  block->count = 0;
  block->strings.clear();
  block->strings.reserve(kBlockBytes + kOverrun + 1);  // No more can be read, so the views never move.
  // From the byte before, which tells whether a line starts exactly here.
  std::uint64_t next = begin == 0 ? 0 : begin - 1;
  LineReader reader(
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
    keep(*block, block->parser.event(), line);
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
      pending_.push_back(std::async(parse_block, std::cref(file_), scheduled_,
                                    current_ ? std::move(current_) : std::make_unique<Block>()));
    }
    current_ = pending_.front().get();
    pending_.pop_front();
  } while (current_->end <= offset);
  return current_.get();
}

}  // namespace worklog
