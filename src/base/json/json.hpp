#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace worklog {

// A JSON value whose objects keep their order. Reading is total: asking for what is not there gives null, an
// empty text or an empty list, so that untrusted input needs no checks of shape.
class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;

  Json();
  Json(bool value);
  Json(double value);
  Json(std::int64_t value);
  template <std::integral Number>
  Json(Number value) : Json(static_cast<std::int64_t>(value)) {}
  Json(std::string value);
  Json(std::string_view value);
  Json(const char* value);
  Json(Array items);
  Json(Object members);
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  static Json object(std::initializer_list<Member> members);
  static Json object();
  static Json array(std::initializer_list<Json> items = {});

  template <class Range, class Convert = std::identity>
  static Json array_of(const Range& range, Convert convert = {}) {
    Array items;
    items.reserve(range.size());
    for (const auto& item : range) items.emplace_back(convert(item));
    return items;
  }

  bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
  bool is_bool() const { return std::holds_alternative<bool>(value_); }
  bool is_number() const {
    return std::holds_alternative<std::int64_t>(value_) || std::holds_alternative<double>(value_);
  }
  bool is_text() const { return std::holds_alternative<std::string>(value_); }
  bool is_array() const { return std::holds_alternative<Array>(value_); }
  bool is_object() const { return std::holds_alternative<Object>(value_); }

  bool is_true() const;
  std::optional<std::int64_t> integer() const;  // Also for 5.0.
  std::string_view text() const;
  const Array& items() const;
  const Object& members() const;
  // The texts of a list, or the one text that stands for a list.
  std::vector<std::string> texts() const;

  // Of repeated keys the last counts, as in jq.
  const Json& operator[](std::string_view key) const;
  bool has(std::string_view key) const { return !(*this)[key].is_null(); }

  Json& set(std::string_view key, Json value);
  Json& set_unless_empty(std::string_view key, std::string_view text);
  void erase(std::string_view key);
  void push(Json item);

  // Compact, on one line, and always valid UTF-8.
  std::string dump() const;

 private:
  void write(std::string& out) const;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> value_;
};

struct Json::Member {
  std::string key;
  Json value;
};

}  // namespace worklog
