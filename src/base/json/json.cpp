#include "src/base/json/json.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "src/base/support/text.hpp"

namespace worklog {
namespace {

// Besides what JSON demands: the characters that a terminal obeys or that some readers take for a line's end.
bool needs_escape(char32_t c) { return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029; }

void write_text(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) {
    return is_ascii(c) && c >= ' ' && c != '"' && c != '\\' && c != '\x7F';
  };
  out += '"';
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    while (at < text.size() && is_plain(text[at])) ++at;
    out += text.substr(start, at - start);
    if (at == text.size()) break;
    switch (const char32_t character = next_character(text, at)) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\r': out += "\\r"; break;
      case '\t': out += "\\t"; break;
      default:
        if (needs_escape(character)) {
          out += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
        } else {
          append_character(out, character);
        }
    }
  }
  out += '"';
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::object(std::initializer_list<Member> members) { return Object(members); }
Json Json::object() { return Object(); }
Json Json::array(std::initializer_list<Json> items) { return Array(items); }

bool Json::is_true() const { return is_bool() && std::get<bool>(value_); }

std::optional<std::int64_t> Json::integer() const {
  if (const auto* whole = std::get_if<std::int64_t>(&value_)) return *whole;
  const auto* real = std::get_if<double>(&value_);
  if (real == nullptr || std::trunc(*real) != *real || std::abs(*real) > 1e18) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

std::string_view Json::text() const {
  return is_text() ? std::string_view(std::get<std::string>(value_)) : "";
}

const Json::Array& Json::items() const {
  static const Array none;
  return is_array() ? std::get<Array>(value_) : none;
}

const Json::Object& Json::members() const {
  static const Object none;
  return is_object() ? std::get<Object>(value_) : none;
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> found;
  if (!text().empty()) found.emplace_back(text());
  for (const Json& item : items()) {
    if (!item.text().empty()) found.emplace_back(item.text());
  }
  return found;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json absent;
  for (const Member& member : std::views::reverse(members())) {
    if (member.key == key) return member.value;
  }
  return absent;
}

Json& Json::set(std::string_view key, Json value) {
  auto& object = std::get<Object>(value_);
  for (Member& member : std::views::reverse(object)) {
    if (member.key != key) continue;
    member.value = std::move(value);
    return *this;
  }
  object.push_back({.key = std::string(key), .value = std::move(value)});
  return *this;
}

Json& Json::set_unless_empty(std::string_view key, std::string_view text) {
  return text.empty() ? *this : set(key, text);
}

void Json::erase(std::string_view key) {
  std::erase_if(std::get<Object>(value_), [&](const Member& member) { return member.key == key; });
}

void Json::push(Json item) { std::get<Array>(value_).push_back(std::move(item)); }

std::string Json::dump() const {
  std::string out;
  write(out);
  return out;
}

void Json::write(std::string& out) const {
  if (is_text()) {
    write_text(out, text());
  } else if (is_array()) {
    out += '[';
    for (const Json& item : items()) {
      if (&item != items().data()) out += ',';
      item.write(out);
    }
    out += ']';
  } else if (is_object()) {
    out += '{';
    for (const Member& member : members()) {
      if (&member != members().data()) out += ',';
      write_text(out, member.key);
      out += ':';
      member.value.write(out);
    }
    out += '}';
  } else if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
    out += std::to_string(*whole);
  } else if (const auto* real = std::get_if<double>(&value_)) {
    out += fmt::format("{}", *real);
  } else if (is_bool()) {
    out += is_true() ? "true" : "false";
  } else {
    out += "null";
  }
}

}  // namespace worklog
