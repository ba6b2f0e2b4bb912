#include "src/doors/hooks/hook_event.hpp"

#include <algorithm>
#include <array>

#include "src/base/support/error.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/arguments/arguments.hpp"

namespace worklog {
namespace {

constexpr auto kOwnPrefixes = std::to_array<std::string_view>(
    {"mcp__worklog__", "mcp__plugin_worklog_worklog__", "mcp_worklog_", "worklog_"});
constexpr auto kEditingWords =
    std::to_array<std::string_view>({"edit", "write", "replace", "patch", "create_file", "delete"});

const Json& first_of(const Json& object, std::initializer_list<std::string_view> keys) {
  const auto* key = std::ranges::find_if(keys, [&](std::string_view known) { return object.has(known); });
  return object[key == keys.end() ? *keys.begin() : *key];
}

std::optional<Moment> moment_named(std::string_view name) {
  for (const Client& client : client_table()) {
    const auto hook = std::ranges::find(client.hooks, name, &HookSpec::event);
    if (hook != client.hooks.end()) return hook->moment;
  }
  return std::nullopt;
}

Tool own_tool_named(std::string_view name, const Json& input) {
  for (const std::string_view prefix : kOwnPrefixes) {
    if (name.starts_with(prefix)) return tool_named(name.substr(prefix.size()));
  }
  // Cursor does not say whose tool it is, so the arguments must be ours too, and the session must matter.
  const Tool tool = name.starts_with("MCP:") ? tool_named(name.substr(4)) : Tool::unknown;
  if (!is_write(tool) && tool != Tool::session_status) return Tool::unknown;
  try {
    decode_arguments(spec_of(tool), input);
    return tool;
  } catch (const Error&) {
    return Tool::unknown;
  }
}

std::vector<std::string> paths_in_patch(std::string_view patch) {
  std::vector<std::string> paths;
  for (const std::string_view line : split(patch, '\n')) {
    for (const std::string_view heading : {"*** Update File: ", "*** Add File: ", "*** Delete File: "}) {
      if (line.starts_with(heading)) paths.emplace_back(trim(line.substr(heading.size())));
    }
  }
  return paths;
}

void read_file_use(HookEvent& event, std::string_view tool_name) {
  const std::string tool = ascii_lower(tool_name);
  if (tool.starts_with("mcp")) return;
  const Json& input = event.tool_input;
  const std::string_view script =
      input.is_text() ? input.text() : first_of(input, {"command", "cmd", "input", "patchText"}).text();
  event.paths = paths_in_patch(script);
  event.is_edit = !event.paths.empty() || std::ranges::any_of(kEditingWords, [&](std::string_view word) {
    return contains(tool, word);
  });
  if (event.paths.empty()) event.shell_command = script;
  if (!event.is_edit && !contains(tool, "read")) return;
  for (std::string& path :
       first_of(input, {"file_path", "filePath", "notebook_path", "absolute_path", "path", "files"})
           .texts()) {
    event.paths.push_back(std::move(path));
  }
}

}  // namespace

HookEvent read_hook_event(const Client& configured, const Json& payload) {
  const auto text = [&](std::initializer_list<std::string_view> keys) {
    return std::string(first_of(payload, keys).text());
  };
  const auto caller = std::ranges::find_if(
      client_table(), [&](const Client& client) { return payload.has(client.dialect.telltale); });
  HookEvent event{
      .client = caller == client_table().end() ? &configured : &*caller,
      .name = text({"hook_event_name", "hookEventName"}),
      .session = std::string(first_characters(text({"conversation_id", "session_id", "sessionId"}), 200)),
      .agent = text({"agent_id"}),
      .model = text({"model"}),
      .folder = text({"cwd"}),
      .follows_clear = text({"source"}) == "clear",
      .follows_reminder = payload["stop_hook_active"].is_true() ||
                          payload["loop_count"].integer().value_or(0) > 0 || text({"status"}) == "aborted",
      .tool_input = payload["tool_input"]};
  event.moment = moment_named(event.name);
  if (const auto roots = payload["workspace_roots"].texts(); event.folder.empty() && !roots.empty())
    event.folder = roots.front();
  if (event.moment == Moment::before_tool)
    event.own_tool = own_tool_named(text({"tool_name"}), event.tool_input);
  if (event.moment == Moment::after_tool) read_file_use(event, text({"tool_name"}));
  return event;
}

}  // namespace worklog
