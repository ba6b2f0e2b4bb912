#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace worklog {

// Readable bytes that follow every line, so that the JSON parser need not copy it.
inline constexpr std::size_t kLinePadding = 64;

struct Line {
  std::string_view text;  // Without a byte-order mark or surrounding white space. Valid until the next line.
  std::uint64_t text_offset = 0;
  std::uint64_t start = 0;  // The raw line, newline included, is [start, end).
  std::uint64_t end = 0;
  bool has_newline = false;
  bool is_too_long = false;  // Then `text` is empty.

  bool is_blank() const { return text.empty() && !is_too_long; }
};

// Splits a stream into lines. One that passes the limit is skipped without being held in memory.
class LineReader {
 public:
  // Fills a buffer and returns how much it wrote; zero ends the stream.
  using Source = std::function<std::size_t(char* buffer, std::size_t capacity)>;

  explicit LineReader(Source source, std::uint64_t first_offset = 0)
      : source_(std::move(source)), buffer_offset_(first_offset) {}

  // Shown each piece of a line that is too long.
  void watch_skipped(std::function<void(std::string_view)> watcher) { watcher_ = std::move(watcher); }

  // Turns to another stream, and keeps the buffer.
  void restart(Source source, std::uint64_t first_offset) {
    source_ = std::move(source);
    buffer_offset_ = first_offset;
    begin_ = end_ = 0;
  }

  bool next(Line& line);

 private:
  bool refill();
  void skip(std::string_view piece);

  Source source_;
  std::function<void(std::string_view)> watcher_;
  std::vector<char> buffer_;
  std::uint64_t buffer_offset_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace worklog
