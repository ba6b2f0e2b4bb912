#include "src/doors/hooks/hook_event.hpp"

#include <algorithm>
#include <array>

#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"
#include "src/doors/hooks/payload.hpp"
#include "src/writes/arguments/arguments.hpp"

namespace worklog {
namespace {

constexpr auto kOwnPrefixes = std::to_array<std::string_view>(
    {"mcp__worklog__", "mcp__plugin_worklog_worklog__", "mcp_worklog_", "worklog_", "worklog-"});
constexpr std::size_t kMostRoots = 10;

const Client* caller_of(const Client& configured, const Json& payload) {
  for (const Client& client : client_table()) {
    if (payload.has(client.dialect.telltale)) return &client;
  }
  // A variable also reaches any client that is started from this one's shell.
  for (const Client& client : client_table()) {
    const char* variable = client.dialect.telltale_variable;
    const bool runs_these = configured.name == client.hooks_of || configured.name == "claude";
    if (variable != nullptr && runs_these && !platform::environment(variable).empty()) return &client;
  }
  return &configured;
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

std::vector<std::string> folders_of(const Json& payload) {
  std::vector<std::string> folders = payload["workspace_roots"].texts();
  folders.resize(std::min(folders.size(), kMostRoots));
  folders.insert(folders.begin(), std::string(payload["cwd"].text()));
  std::erase(folders, "");
  for (std::string& folder : folders) folder = native_path(folder);
  return folders;
}

// Gemini CLI puts what hooks said before the user's words, and sends a reminder on as if it were a prompt.
std::string_view without_our_echo(std::string_view prompt) {
  constexpr std::string_view kClose = "</hook_context>";
  const std::size_t close = prompt.rfind(kClose);
  const bool is_echo = trim(prompt).starts_with("<hook_context>") && close != std::string_view::npos;
  prompt = trim(is_echo ? prompt.substr(close + kClose.size()) : prompt);
  return prompt.starts_with("worklog: ") ? "" : prompt;
}

}  // namespace

HookEvent read_hook_event(const Client& configured, const Json& payload) {
  const auto text = [&](std::initializer_list<std::string_view> keys) {
    return std::string(first_of(payload, keys).text());
  };
  // Copilot CLI gives a subagent a session of its own, and does not name the event that starts it.
  const std::string session = text({"parent_agent_id", "conversation_id", "session_id", "sessionId"});
  const std::string name = text({"hook_event_name", "hookEventName"});
  HookEvent event{.client = caller_of(configured, payload),
                  .configured = &configured,
                  .name = name.empty() && payload.has("agentName") ? "SubagentStart" : name,
                  .session = std::string(first_characters(session, 200)),
                  .agent = text({"agent_id"}),
                  .model = text({"model"}),
                  .folders = folders_of(payload),
                  .follows_clear = text({"source"}) == "clear",
                  .follows_compaction = text({"source"}) == "compact",
                  .follows_reminder = payload["stop_hook_active"].is_true() ||
                                      payload["loop_count"].integer().value_or(0) > 0 ||
                                      text({"status"}) == "aborted"};
  event.moment = moment_named(event.name);
  if (event.moment == Moment::start) event.fingerprint = hash_bytes(payload.dump());
  if (event.moment == Moment::prompt) event.said = without_our_echo(payload["prompt"].text());
  if (event.moment == Moment::stop) event.said = text({"last_assistant_message", "prompt_response"});
  if (event.moment == Moment::before_tool) {
    event.tool_input = payload["tool_input"];
    event.own_tool = own_tool_named(text({"tool_name"}), event.tool_input);
  }
  if (event.moment == Moment::after_tool || event.moment == Moment::after_failure)
    event.use = read_tool_use(payload, event.moment == Moment::after_failure);
  return event;
}

}  // namespace worklog
