#pragma once

#include <cstdint>
#include <functional>
#include <limits>

// The indexes name everything by its row. The three kinds of row are all 32 bits, so each has a type of its
// own: one kind never passes for another, nor compares with it. Each still serves as a subscript.
namespace worklog {

// Stands for "no such row", of any kind.
struct NoRow {
  constexpr operator std::uint32_t() const { return std::numeric_limits<std::uint32_t>::max(); }
};
inline constexpr NoRow kNone;

template <class Table>
class Row {
 public:
  constexpr Row() = default;
  constexpr Row(NoRow /*none*/) {}
  constexpr explicit Row(std::size_t number) : number_(static_cast<std::uint32_t>(number)) {}

  constexpr operator std::uint32_t() const { return number_; }
  constexpr Row& operator++() { return ++number_, *this; }

  template <class Other>
    requires(!std::is_same_v<Table, Other>)
  bool operator==(Row<Other>) const = delete;

 private:
  std::uint32_t number_ = kNone;
};

// An event, in order of arrival. It means nothing outside one State, and nor do the others.
using EventRef = Row<struct EventTable>;
// A task, in order of first mention.
using TaskRef = Row<struct TaskTable>;
// An interned string.
using Symbol = Row<struct SymbolTable>;

}  // namespace worklog

template <class Table>
struct std::hash<worklog::Row<Table>> {
  std::size_t operator()(worklog::Row<Table> row) const noexcept { return row; }
};
