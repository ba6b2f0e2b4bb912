#pragma once

#include <condition_variable>
#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "projections/event_header.hpp"
#include "src/base/platform/file.hpp"
#include "src/store/log/event_parser.hpp"

namespace worklog {

// Parses a long file on all cores, some blocks ahead of its reader. It takes ordinary lines only: a block
// stops at the first that is blank, damaged, very long or unfinished, and the reader goes on from there by
// itself.
class ReadAhead {
 public:
  struct Block {
    std::uint64_t start = 0;  // Of the first line.
    std::uint64_t stop = 0;   // Past the last line that was parsed.
    std::uint64_t end = 0;    // Lines that start here or later belong to the next block.
    EventBatch events;
    bool is_ready = false;
  };

  ReadAhead(const platform::File& file, std::uint32_t file_number, std::uint64_t size)
      : file_(file), file_number_(file_number), size_(size) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  // The block of the line at `offset`, valid until the next call; null if too little is left to be worth a
  // thread.
  const Block* block_at(std::uint64_t offset);

 private:
  // What one thread parses with.
  struct Tools {
    LineReader reader{nullptr};
    EventParser parser;
  };

  void help();
  void parse_or_wait(Tools& tools, std::unique_lock<std::mutex>& lock);
  void parse(Block& block, Tools& tools) const;

  const platform::File& file_;
  std::uint32_t file_number_;
  std::uint64_t size_;
  std::optional<Tools> own_tools_;

  std::mutex mutex_;  // Guards what follows. Only its parser touches the lines of a block that is not ready.
  std::condition_variable changed_;
  std::uint64_t scheduled_ = 0;
  std::list<Block> pending_;
  std::list<Block> spare_;
  std::vector<std::future<void>> helpers_;  // Last, so that they end first.
};

}  // namespace worklog
