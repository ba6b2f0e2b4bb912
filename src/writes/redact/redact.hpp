#pragma once

#include <string>
#include <string_view>

#include "src/base/json/json.hpp"

namespace worklog {

// Replaces credentials with "[redacted]", and counts them: tokens of well-known shapes, private keys,
// passwords in URLs, and secret-looking values behind a label.
class Redactor {
 public:
  // `own_key` is a secret known by its value: the key for forwarding.
  explicit Redactor(std::string own_key = {}) : own_key_(std::move(own_key)) {}

  std::string clean_text(std::string_view text);
  // Every text in the value.
  Json clean(const Json& value);

  std::size_t count() const { return count_; }

 private:
  std::string own_key_;
  std::size_t count_ = 0;
};

}  // namespace worklog
