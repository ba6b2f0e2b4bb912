#pragma once

#include <deque>
#include <future>
#include <memory>

#include "projections/event_header.hpp"
#include "src/log/event_parser.hpp"
#include "src/platform/file.hpp"

namespace worklog {

// Parses a long file on other threads, a block ahead of its reader. It takes ordinary lines only: a block
// stops at the first that is blank, damaged, very long or unfinished, and the reader goes on from there by
// itself.
class ReadAhead {
 public:
  struct Block {
    std::uint64_t start = 0;  // Of the first line.
    std::uint64_t stop = 0;   // Past the last line that was parsed.
    std::uint64_t end = 0;    // Lines that start here or later belong to the next block.
    EventBatch events;
    // These two only keep their memory from one block to the next.
    LineReader reader{nullptr};
    EventParser parser = EventParser::for_another_thread();
  };

  ReadAhead(const platform::File& file, std::uint32_t file_number, std::uint64_t size)
      : file_(file), file_number_(file_number), size_(size) {}

  // The block of the line at `offset`, valid until the next call; null if too little is left to be worth a
  // thread.
  const Block* block_at(std::uint64_t offset);

 private:
  const platform::File& file_;
  std::uint32_t file_number_;
  std::uint64_t size_;
  std::uint64_t scheduled_ = 0;
  std::unique_ptr<Block> current_;
  std::deque<std::future<std::unique_ptr<Block>>> pending_;
};

}  // namespace worklog
