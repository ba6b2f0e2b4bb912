#pragma once

#include "schema/tools.hpp"
#include "src/base/json/json.hpp"

namespace worklog {

// A call's decoded arguments, by names that the compiler checks.
class Arguments {
 public:
  Arguments() = default;
  explicit Arguments(Json decoded) : json_(std::move(decoded)) {}

  const Json& operator[](Key key) const { return json_[key]; }
  std::string_view text(Key key) const { return json_[key].text(); }
  bool has(Key key) const { return json_.has(key); }
  // For code that goes by the table.
  const Json& json() const { return json_; }

  Arguments& set(Key key, Json value) { return json_.set(key, std::move(value)), *this; }
  Arguments& set(const ArgumentSpec& argument, Json value) {
    return json_.set(argument.name, std::move(value)), *this;
  }
  Arguments& erase(Key key) { return json_.erase(key), *this; }

 private:
  Json json_ = Json::object();
};

// The one decoder for every tool's arguments. It forgives what has a certain meaning, and returns an object
// with the table's names, types and order, absent arguments left out. Anything else throws an Error that
// names the argument and what it takes.
Json decode_arguments(const ToolSpec& tool, const Json& given);

// Such as "one of: high, normal, low".
std::string what_it_takes(const ArgumentSpec& argument);

// Accepts an object, or one sent as a string; null stands for an empty one.
Json arguments_object(const Json& given);

// Among a step's needs, digits alone are another step's number.
bool is_step_number(std::string_view need);

}  // namespace worklog
