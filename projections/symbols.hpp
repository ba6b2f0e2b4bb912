#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "projections/flat_index.hpp"

namespace worklog {

// Seeded per process, so that a hostile log cannot aim its keys at one slot.
std::uint32_t table_hash(const void* bytes, std::size_t size);

// Numbers distinct strings from zero. The empty string is kNone.
class Symbols {
 public:
  Symbol intern(std::string_view text) {
    if (text.empty()) return kNone;
    // Neighbouring lines mostly share their session, author and branch.
    if ((*this)[latest_] != text) latest_ = find_or_add(text);
    return latest_;
  }
  Symbol find_or_add(std::string_view text);
  Symbol find(std::string_view text) const;
  void clear();

  // Valid until the next string is added.
  std::string_view operator[](Symbol symbol) const {
    if (symbol == kNone) return {};
    return {bytes_.data() + starts_[symbol], starts_[symbol + 1] - starts_[symbol]};
  }
  Symbol size() const { return Symbol(starts_.size() - 1); }

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_{0};
  FlatIndex index_;
  Symbol latest_ = kNone;
};

}  // namespace worklog
