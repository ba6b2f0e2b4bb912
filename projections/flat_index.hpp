#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "projections/rows.hpp"

namespace worklog {

// A hash table of row numbers, eight bytes a slot. The rows, and so the keys, stay with the caller.
class FlatIndex {
 public:
  template <class IsMatch>
  std::uint32_t find(std::uint32_t hash, IsMatch is_match) const {
    return slots_[probe(hash, is_match)].row;
  }

  // The matching row; `new_row`, now indexed, if there was none.
  template <class IsMatch>
  std::uint32_t find_or_add(std::uint32_t hash, std::uint32_t new_row, IsMatch is_match) {
    Slot& slot = slots_[probe(hash, is_match)];
    if (slot.row != kNone) return slot.row;
    slot = {.hash = hash, .row = new_row};
    if (++used_ * 4 > slots_.size() * 3) resize(slots_.size() * 2);
    return new_row;
  }

  // Leaves an eighth to spare, as the number may be a guess.
  void reserve(std::size_t rows) {
    if (rows * 4 > slots_.size() * 3) resize(std::max(rows * 3 / 2, slots_.size() * 2));
  }

  void clear() {
    slots_.assign(slots_.size(), {});
    used_ = 0;
  }

  // Starts fetching the slot that a look-up will soon want.
  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[home_of(hash)]); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t row = kNone;
  };

  // By the high bits, so that growing walks both tables in order.
  std::size_t home_of(std::uint32_t hash) const { return std::uint64_t{hash} * slots_.size() >> 32; }

  template <class IsMatch>
  std::size_t probe(std::uint32_t hash, IsMatch is_match) const {
    for (std::size_t at = home_of(hash);; at = at + 1 == slots_.size() ? 0 : at + 1) {
      const Slot& slot = slots_[at];
      if (slot.row == kNone || (slot.hash == hash && is_match(slot.row))) return at;
    }
  }

  void resize(std::size_t size) {
    std::vector<Slot> old(size);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.row != kNone) slots_[probe(slot.hash, [](std::uint32_t) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t used_ = 0;
};

}  // namespace worklog
