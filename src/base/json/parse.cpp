#include "src/base/json/parse.hpp"

#include <new>

#include "schema/limits.hpp"
#include "src/base/json/dom.hpp"

namespace worklog {
namespace {

using simdjson::dom::element_type;

Json convert(simdjson::dom::element element) {
  switch (element.type()) {
    case element_type::OBJECT: {
      const simdjson::dom::object object = element.get_object().value_unsafe();
      Json::Object members;
      members.reserve(object.size());
      for (const auto [key, value] : object)
        members.push_back({.key = std::string(key), .value = convert(value)});
      return members;
    }
    case element_type::ARRAY: {
      const simdjson::dom::array array = element.get_array().value_unsafe();
      Json::Array items;
      items.reserve(array.size());
      for (const simdjson::dom::element item : array) items.push_back(convert(item));
      return items;
    }
    case element_type::STRING: return element.get_string().value_unsafe();
    case element_type::INT64: return element.get_int64().value_unsafe();
    case element_type::UINT64:
    case element_type::DOUBLE: return element.get_double().value_unsafe();
    case element_type::BOOL: return element.get_bool().value_unsafe();
    default: return {};
  }
}

}  // namespace

simdjson::dom::parser new_dom_parser() {
  simdjson::dom::parser parser;
  // simdjson counts the document itself as a level.
  if (parser.allocate(4096, limits::kNesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
  return parser;
}

std::string_view describe(simdjson::error_code error) {
  switch (error) {
    case simdjson::MEMALLOC: throw std::bad_alloc();  // No fault of the text.
    case simdjson::UTF8_ERROR: return "not valid UTF-8";
    case simdjson::DEPTH_ERROR: return "nested deeper than the limit of 64";
    case simdjson::STRING_ERROR: return "not valid JSON (a string has a bad escape or half a surrogate pair)";
    case simdjson::UNCLOSED_STRING: return "not valid JSON (a string is not closed)";
    case simdjson::UNESCAPED_CHARS: return "not valid JSON (a string has a raw control character)";
    case simdjson::NUMBER_ERROR: return "not valid JSON (a number is malformed or too large)";
    default: return "not valid JSON";
  }
}

ParsedJson parse_json(std::string_view text) {
  if (text.empty()) return {.value = {}, .problem = "empty"};
  // Kept for its buffers. Nothing that is returned points into it.
  static thread_local simdjson::dom::parser parser = new_dom_parser();
  simdjson::dom::element element;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).get(element);
  if (error != simdjson::SUCCESS) return {.value = {}, .problem = describe(error)};
  return {.value = convert(element), .problem = {}};
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::string json_kernel() { return simdjson::get_active_implementation()->name(); }

}  // namespace worklog
