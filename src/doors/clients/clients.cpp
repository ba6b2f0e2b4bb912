#include "src/doors/clients/clients.hpp"

#include <algorithm>

#include "src/base/support/text.hpp"
#include "src/service/settings.hpp"

namespace worklog {
namespace {

using enum Moment;

constexpr Dialect kClaudeDialect{.context = "hookSpecificOutput.additionalContext",
                                 .arguments = "hookSpecificOutput.updatedInput",
                                 .reminder = "reason",
                                 .decision = "decision"};

// OpenCode comes last, since which rules file it reads depends on what the others made.
std::vector<Client> make_table() {
  return {
      {.name = "claude",
       .title = "Claude Code",
       .program = "claude",
       .traces = {".claude", ".claude.json", "CLAUDE.md"},
       // Started in a subfolder, it runs the hooks of settings.local.json and not those of settings.json. And
       // a new CLAUDE.md would hide AGENTS.md from it.
       .project = {{".mcp.json"},
                   "mcpServers",
                   ".claude/settings.local.json",
                   true,
                   {"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"}},
       .user = {{".claude.json"}, "mcpServers", ".claude/settings.json", true, {".claude/CLAUDE.md"}},
       .server_extras = Json::object({{"type", "stdio"}}),
       .hooks = {{start, "SessionStart"},
                 {before_tool, "PreToolUse", "mcp__worklog__.*"},
                 {after_tool, "PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit"},
                 {stop, "Stop"}},
       .permission = "mcp__worklog",
       .imports = "@AGENTS.md",
       .launch_variable = "CLAUDE_PROJECT_DIR",
       .dialect = kClaudeDialect,
       .to_approve = "trust the folder and approve the worklog server when it asks"},

      {.name = "codex",
       .title = "Codex",
       .program = "codex",
       .traces = {".codex"},
       .project = {{".codex/config.toml"},
                   "mcp_servers",
                   ".codex/hooks.json",
                   false,
                   {"AGENTS.override.md", "AGENTS.md"}},
       .user = {{".codex/config.toml"},
                "mcp_servers",
                ".codex/hooks.json",
                true,
                {".codex/AGENTS.override.md", ".codex/AGENTS.md"}},
       .server_form = ServerForm::toml,
       .server_extras = Json::object(
           {{"env_vars", Json::array_of(kVariables)}, {"default_tools_approval_mode", "approve"}}),
       .hooks = {{start, "SessionStart"}, {after_tool, "PostToolUse", "Bash|apply_patch"}, {stop, "Stop"}},
       .dialect = {.context = kClaudeDialect.context, .reminder = "reason", .decision = "decision"},
       .to_approve =
           "trust the project, then review the hooks with /hooks; until then it skips them without a word"},

      {.name = "gemini",
       .title = "Gemini CLI",
       .program = "gemini",
       .traces = {".gemini", "GEMINI.md"},
       .project = {{".gemini/settings.json"}, "mcpServers", ".gemini/settings.json", false, {"GEMINI.md"}},
       .user =
           {{".gemini/settings.json"}, "mcpServers", ".gemini/settings.json", true, {".gemini/GEMINI.md"}},
       // It hides variables that look like secrets unless they are named.
       .server_extras =
           Json::object({{"trust", true}, {"env", Json::object({{"WORKLOG_API_KEY", "$WORKLOG_API_KEY"}})}}),
       .hooks = {{start, "SessionStart"},
                 {prompt, "BeforeAgent"},
                 {before_tool, "BeforeTool", "mcp_worklog_.*"},
                 {after_tool, "AfterTool", "read_file|write_file|replace"},
                 {stop, "AfterAgent"}},
       .dialect = {kClaudeDialect.context, "hookSpecificOutput.tool_input", "reason", "decision"},
       .to_approve = "trust the folder, and start it at the repository's root"},

      {.name = "cursor",
       .title = "Cursor",
       .program = "cursor",
       .traces = {".cursor"},
       .project = {{".cursor/mcp.json"}, "mcpServers", ".cursor/hooks.json", false, {"AGENTS.md"}},
       .user = {{".cursor/mcp.json"}, "mcpServers", ".cursor/hooks.json", true, {}},
       .server_extras =
           Json::object({{"type", "stdio"}, {"env", Json::object({{"WORKLOG_ROOT", "${workspaceFolder}"}})}}),
       .hook_form = HookForm::flat,
       .hook_file_extras = Json::object({{"version", 1}}),
       .hooks = {{start, "sessionStart"},
                 {before_tool, "preToolUse"},
                 {after_tool, "postToolUse"},
                 {stop, "stop"}},
       .dialect = {"additional_context", "updated_input", "followup_message", "", "conversation_id"},
       .to_approve = "switch the worklog server on in its MCP settings, and allow its tools"},

      {.name = "vscode",
       .title = "VS Code",
       .program = "code",
       .traces = {".vscode"},
       .project = {{".vscode/mcp.json"}, "servers", ".github/hooks/worklog.json", false, {"AGENTS.md"}},
       .user = {{".copilot/mcp-config.json"}, "mcpServers", ".copilot/hooks/worklog.json", true, {}},
       .server_extras = Json::object({{"type", "stdio"}}),
       .hook_form = HookForm::flat,
       .hooks = {{start, "SessionStart"},
                 {before_tool, "PreToolUse"},
                 {after_tool, "PostToolUse"},
                 {stop, "Stop"}},
       .dialect = {kClaudeDialect.context, kClaudeDialect.arguments, "hookSpecificOutput.reason",
                   "hookSpecificOutput.decision", "hookEventName"},
       .to_approve = "trust the worklog server when it asks, and allow its writing tools"},

      {.name = "opencode",
       .title = "OpenCode",
       .program = "opencode",
       .traces = {".opencode", "opencode.json", "opencode.jsonc", ".config/opencode"},
       .project = {{"opencode.jsonc", "opencode.json"},
                   "mcp",
                   ".opencode/plugins/worklog.js",
                   false,
                   {"AGENTS.md", "CLAUDE.md", "AGENTS.md"}},
       .user = {{".config/opencode/opencode.jsonc", ".config/opencode/opencode.json"},
                "mcp",
                ".config/opencode/plugins/worklog.js",
                true,
                {".config/opencode/AGENTS.md", ".claude/CLAUDE.md", ".config/opencode/AGENTS.md"}},
       .server_form = ServerForm::command_list,
       .server_extras = Json::object({{"type", "local"}}),
       .hook_form = HookForm::plugin,
       .dialect = kClaudeDialect},
  };
}

}  // namespace

const std::vector<Client>& client_table() {
  static const std::vector<Client> table = make_table();
  return table;
}

const Client* client_named(std::string_view name) {
  const auto client = std::ranges::find(client_table(), name, &Client::name);
  return client == client_table().end() ? nullptr : &*client;
}

std::string client_names() {
  std::vector<std::string_view> names;
  for (const Client& client : client_table()) names.push_back(client.name);
  return join(names, ", ");
}

}  // namespace worklog
