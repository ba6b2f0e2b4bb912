#pragma once

#include <cstdint>
#include <vector>

namespace worklog {

// Grows a page at a time. A vector would copy itself, and for that moment need twice the memory.
template <class T>
class PagedVector {
 public:
  std::uint32_t size() const { return size_; }
  T& operator[](std::uint32_t row) { return pages_[row / kPageRows][row % kPageRows]; }
  const T& operator[](std::uint32_t row) const { return pages_[row / kPageRows][row % kPageRows]; }

  T& push_back(const T& row) {
    if (size_++ % kPageRows == 0) pages_.emplace_back().reserve(kPageRows);
    return pages_.back().emplace_back(row);
  }

 private:
  static constexpr std::uint32_t kPageRows = 4096;
  std::vector<std::vector<T>> pages_;
  std::uint32_t size_ = 0;
};

}  // namespace worklog
