#include "src/doors/setup/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "opencode_plugin.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

using Type = Edit::Type;

// Files that are committed must work on a teammate's machine too.
constexpr std::string_view kPlainProgram = "worklog";

std::string first_existing(const std::vector<std::string_view>& names, const Scope& scope, FileSet& files) {
  const auto path_of = [&](std::string_view name) { return fmt::format("{}/{}", scope.base, name); };
  const auto name =
      std::ranges::find_if(names, [&](std::string_view known) { return files.exists(path_of(known)); });
  return path_of(name == names.end() ? names.back() : *name);
}

Json server_entry(const Client& client, const std::vector<std::string>& command) {
  Json entry = Json::object().set_unless_empty("type", client.server_extras["type"].text());
  if (client.server_form == ServerForm::command_list) {
    entry.set("command", Json::array_of(command));
  } else {
    entry.set("command", command.front()).set("args", Json::array_of(std::span(command).subspan(1)));
  }
  for (const auto& [key, value] : client.server_extras.members()) entry.set(key, value);
  return entry;
}

Edit server_edit(const Client& client, const Places& places, const Scope& scope, FileSet& files) {
  const std::vector<std::string> usual{scope.is_user ? scope.program : std::string(kPlainProgram), "serve"};
  return {.type = client.server_form == ServerForm::toml ? Type::toml_server : Type::server,
          .file = first_existing(places.server, scope, files),
          .what = "the server",
          .path = {std::string(places.server_key), "worklog"},
          .value = server_entry(client, scope.server_command.empty() ? usual : scope.server_command),
          .usual_value = server_entry(client, usual)};
}

void add_hook_edits(const Client& client, const Places& places, const Scope& scope,
                    std::vector<Edit>& edits) {
  const std::string file = fmt::format("{}/{}", scope.base, places.hooks);
  const std::string program = places.hooks_are_personal ? scope.program : std::string(kPlainProgram);
  if (client.hook_form == HookForm::plugin) {
    const Json script = replace_all(kOpenCodePlugin, "\"WORKLOG_PROGRAM\"", Json(program).dump());
    edits.push_back({Type::whole_file, file, "hooks", {}, script, script});
  }
  for (const auto& [key, value] : client.hook_file_extras.members())
    edits.push_back({Type::setting, file, "hooks", {key}, value, value});
  for (const HookSpec& hook : client.hooks) {
    Json item = Json::object(
        {{"type", "command"},
         {"command", fmt::format("{} hook --client {}", platform::shell_word(program), client.name)}});
    if (client.hook_form == HookForm::grouped)
      item = Json::object().set_unless_empty("matcher", hook.matcher).set("hooks", Json::array({item}));
    edits.push_back({Type::hook, file, "hooks", {"hooks", std::string(hook.event)}, item, item});
  }
  if (!client.permission.empty()) {
    edits.push_back({Type::list_item,
                     file,
                     "the permission",
                     {"permissions", "allow"},
                     client.permission,
                     client.permission});
  }
  if (places.hooks_are_personal && !scope.exclude_file.empty()) {
    edits.push_back({Type::ignore_rule,
                     scope.exclude_file,
                     "a line that keeps personal settings out of git",
                     {},
                     Json::array({fmt::format("/{}{}", scope.git_prefix, places.hooks)})});
  }
}

Edit rules_edit(std::string file, const Scope& scope) {
  return {Type::rules, std::move(file), "rules", {}, Json::array_of(rule_lines(scope))};
}

// A file that takes in AGENTS.md shares that file's rules.
std::string rules_file(const Client& client, const Places& places, const Scope& scope, FileSet& files) {
  std::string file = first_existing(places.rules, scope, files);
  if (client.imports.empty() || scope.is_user ||
      file != fmt::format("{}/{}", scope.base, places.rules.front()))
    return file;
  const std::string text = files.original(file);
  const bool imports = std::ranges::any_of(
      split(text, '\n'), [&](std::string_view line) { return trim(line) == client.imports; });
  return imports ? fmt::format("{}/{}", scope.base, client.imports.substr(1)) : file;
}

}  // namespace

std::vector<std::string> rule_lines(const Scope& scope) {
  std::string_view ending = ", settle what it names, and commit `.worklog/` with the work.";
  if (scope.is_user)
    ending = ", settle what it names, and commit `.worklog/` with the work unless git ignores it.";
  if (scope.log_is_ignored) ending = " and settle what it names.";
  return {
      "- Before real work, call worklog's `get_context`: it has the last handoff and the dead ends not to "
      "repeat.",
      "- For work that will outlast this session, call `create_task`, with the plan it follows in `files`.",
      "- Record each decision (`record_decision`) and dead end (`log_entry`) as it happens, with the reason.",
      fmt::format("- Before you stop, call `session_status`{}", ending)};
}

bool is_rule_line(std::string_view line) {
  return std::ranges::any_of(
      std::array{Scope{}, Scope{.is_user = true}, Scope{.log_is_ignored = true}},
      [&](const Scope& scope) { return std::ranges::count(rule_lines(scope), line) > 0; });
}

std::vector<Edit> edits_for(const Client& client, const Scope& scope, FileSet& files) {
  const Places& places = scope.is_user ? client.user : client.project;
  std::vector<Edit> edits{server_edit(client, places, scope, files)};
  add_hook_edits(client, places, scope, edits);
  if (!places.rules.empty()) edits.push_back(rules_edit(rules_file(client, places, scope, files), scope));
  return edits;
}

std::vector<Edit> all_rules_edits(const Client& client, const Scope& scope, FileSet& files) {
  std::vector<Edit> edits;
  for (const std::string_view name : (scope.is_user ? client.user : client.project).rules) {
    if (std::string file = fmt::format("{}/{}", scope.base, name); files.exists(file))
      edits.push_back(rules_edit(std::move(file), scope));
  }
  return edits;
}

}  // namespace worklog
