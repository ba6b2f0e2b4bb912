#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "schema/event.hpp"

namespace worklog {

// The type decides how an argument is advertised, checked and resolved.
enum class ArgumentType : std::uint8_t {
  title,
  text,
  texts,
  choice,
  choices,
  integer,
  flag,
  task,
  tasks,
  entry,
  path,
  paths
};

enum class Presence : std::uint8_t {
  optional,
  required,
  clearable,  // Optional, and "" or [] is stored.
};

struct ArgumentSpec {
  std::string_view name;
  ArgumentType type = ArgumentType::text;
  Presence presence = Presence::optional;
  std::string_view help;
  std::vector<std::string_view> choices;
  std::int64_t least = 0;
  std::int64_t most = 1'000'000'000;

  bool is_list() const {
    return type == ArgumentType::texts || type == ArgumentType::choices || type == ArgumentType::tasks ||
           type == ArgumentType::paths;
  }
};

struct ToolSpec {
  Tool tool;
  std::string_view name;
  std::string_view description;
  std::vector<ArgumentSpec> arguments;  // In the order that an event stores them.
};

// The one table of tools. It drives tools/list, argument checks and docs/tools.md.
const std::vector<ToolSpec>& tool_table();

const ToolSpec& spec_of(Tool tool);
Tool tool_named(std::string_view name);

}  // namespace worklog
