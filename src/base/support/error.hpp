#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace worklog {

// A refusal or a failure whose message is fit to show: it names the cause and, where there is one, the
// remedy.
class Error : public std::runtime_error {
 public:
  template <class... Values>
  explicit Error(fmt::format_string<Values...> format, Values&&... values)
      : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

}  // namespace worklog
