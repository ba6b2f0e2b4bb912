#include "projections/symbols.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace worklog {

std::uint32_t table_hash(const void* bytes, std::size_t size) {
  // The loader's choice of address is the seed. No answer depends on it, as no table is ever walked.
  static const char anchor = 0;
  return static_cast<std::uint32_t>(
      XXH3_64bits_withSeed(bytes, size, reinterpret_cast<std::uintptr_t>(&anchor)));
}

Symbol Symbols::find_or_add(std::string_view text) {
  const Symbol symbol(
      index_.find_or_add(table_hash(text.data(), text.size()), size(),
                         [&](std::uint32_t known) { return (*this)[Symbol(known)] == text; }));
  if (symbol == size()) {
    bytes_ += text;
    starts_.push_back(bytes_.size());
  }
  return symbol;
}

void Symbols::clear() {
  bytes_.clear();
  starts_.resize(1);
  index_.clear();
  latest_ = kNone;
}

Symbol Symbols::find(std::string_view text) const {
  if (text.empty()) return kNone;
  return Symbol(index_.find(table_hash(text.data(), text.size()),
                            [&](std::uint32_t known) { return (*this)[Symbol(known)] == text; }));
}

}  // namespace worklog
