#pragma once

#include <span>
#include <string_view>

namespace worklog::fuzz {

// Feeds one parser any bytes, and throws std::logic_error if a property that must always hold does not.
struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

std::span<const Target> targets();

}  // namespace worklog::fuzz
