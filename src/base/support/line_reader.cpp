#include "src/base/support/line_reader.hpp"

#include <algorithm>
#include <cstring>

#include "schema/limits.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

// The buffer starts small, as most segments are, and grows to a size that still fits the processor's cache.
constexpr std::size_t kFirstCapacity = std::size_t{4} << 10;
constexpr std::size_t kUsualCapacity = std::size_t{128} << 10;
// A line at the limit may also have a byte-order mark and a carriage return.
constexpr std::size_t kLongestRawLine = limits::kLineBytes + 4;

}  // namespace

bool LineReader::next(Line& line) {
  line = {.text = {}, .start = buffer_offset_ + begin_};
  std::string_view raw;
  for (std::size_t searched = 0;;) {
    raw = {buffer_.data() + begin_, end_ - begin_};
    if (const std::size_t newline = raw.find('\n', searched); newline != std::string_view::npos) {
      raw = raw.substr(0, newline);
      line.has_newline = true;
      break;
    }
    searched = raw.size();
    if (line.is_too_long || raw.size() > kLongestRawLine) {
      line.is_too_long = true;
      skip(raw);
      begin_ = end_;
      searched = 0;
    }
    if (!refill()) {
      raw = {buffer_.data() + begin_, end_ - begin_};
      break;
    }
  }
  begin_ += raw.size() + (line.has_newline ? 1 : 0);
  line.end = buffer_offset_ + begin_;

  const std::string_view text =
      trim(raw.starts_with(kByteOrderMark) ? raw.substr(kByteOrderMark.size()) : raw);
  if (line.is_too_long || text.size() > limits::kLineBytes) {
    line.is_too_long = true;
    skip(raw);
  } else {
    line.text = text;
    line.text_offset = line.start + static_cast<std::uint64_t>(text.data() - raw.data());
  }
  return line.end > line.start;
}

void LineReader::skip(std::string_view piece) {
  if (watcher_) watcher_(piece);
}

bool LineReader::refill() {
  std::size_t capacity = buffer_.empty() ? 0 : buffer_.size() - kLinePadding;
  const bool was_filled = end_ == capacity;
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  buffer_offset_ += begin_;
  end_ -= begin_;
  begin_ = 0;
  if (end_ == capacity || (was_filled && capacity < kUsualCapacity)) {
    capacity = std::clamp(capacity * 2, kFirstCapacity, kLongestRawLine + 1);
    buffer_.resize(capacity + kLinePadding);
  }
  const std::size_t count = source_(buffer_.data() + end_, std::min(capacity - end_, kUsualCapacity));
  end_ += count;
  return count > 0;
}

}  // namespace worklog
