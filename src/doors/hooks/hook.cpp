#include "src/doors/hooks/hook.hpp"

#include <algorithm>
#include <span>

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/doors/hooks/hook_event.hpp"
#include "src/doors/hooks/session_memory.hpp"
#include "src/doors/tools/call_tool.hpp"
#include "src/reads/queries/file_context.hpp"
#include "src/reads/queries/obligations.hpp"
#include "src/reads/render/entry_text.hpp"
#include "src/reads/render/phrases.hpp"
#include "src/reads/render/text_views.hpp"
#include "src/store/code/named_files.hpp"

namespace worklog {
namespace {

constexpr std::string_view kProtocol =
    "That was worklog's get_context; as you work, record dead ends (log_entry) and decisions "
    "(record_decision) when they "
    "happen, use create_task for what outlasts this session, and call session_status before you stop.";
constexpr std::size_t kFileNoteBytes = 4000;
constexpr std::size_t kReminderBytes = 6000;
constexpr std::size_t kMostPaths = 50;

void set_at(Json& object, std::string_view dotted_key, Json value) {
  const std::size_t dot = dotted_key.find('.');
  if (dot == std::string_view::npos) {
    object.set(dotted_key, std::move(value));
    return;
  }
  Json inner = object[dotted_key.substr(0, dot)].members();
  set_at(inner, dotted_key.substr(dot + 1), std::move(value));
  object.set(dotted_key.substr(0, dot), std::move(inner));
}

Json answer_with(const HookEvent& event, std::string_view key, Json value) {
  Json answer = Json::object();
  if (key.starts_with("hookSpecificOutput.")) set_at(answer, "hookSpecificOutput.hookEventName", event.name);
  set_at(answer, key, std::move(value));
  return answer;
}

Json context(const HookEvent& event, const std::string& text) {
  return text.empty() ? Json() : answer_with(event, event.client->dialect.context, text);
}

std::string briefing(Workspace& workspace, const HookEvent& event) {
  const Reply reply = call_tool(workspace, Tool::get_context, Json::object({{"_cwd", event.folder}}),
                                {.leaves_receipt = false});
  if (reply.is_error) throw Error("{}", reply.text);
  return fmt::format("{}\n\n{}", reply.text, kProtocol);
}

Json on_start(Workspace& workspace, const LogFolder& folder, const HookEvent& event) {
  // A client that has a hook for prompts is one that drops this hook's text after /clear.
  if (event.follows_clear && std::ranges::count(event.client->hooks, Moment::prompt, &HookSpec::moment) > 0) {
    SessionMemory(folder, event.session).learn("briefing is due");
  }
  SessionMemory::forget_old_sessions(folder, workspace.now());
  return context(event, briefing(workspace, event));
}

Json on_prompt(Workspace& workspace, const LogFolder& folder, const HookEvent& event) {
  SessionMemory memory(folder, event.session);
  return memory.has("briefing is due") && memory.learn("briefed") ? context(event, briefing(workspace, event))
                                                                  : Json();
}

Json stamp(const HookEvent& event) {
  const std::string_view key = event.client->dialect.arguments;
  if (event.own_tool == Tool::unknown || key.empty() ||
      (!event.tool_input.is_object() && !event.tool_input.is_null()))
    return {};
  Json arguments = event.tool_input.members();
  return answer_with(event, key,
                     arguments.set("_session", event.session)
                         .set_unless_empty("_model", event.model)
                         .set_unless_empty("_cwd", event.folder));
}

std::vector<std::string> touched_files(Repository& repository, const HookEvent& event) {
  std::vector<std::string> files = named_files({event.shell_command}, {}, repository.paths, event.folder);
  for (const std::string& path : std::span(event.paths).first(std::min(event.paths.size(), kMostPaths))) {
    const bool is_relative = !is_absolute(normalize_path(path)) && !path.starts_with('~');
    files.push_back(repository.paths.fold(is_relative ? event.folder + "/" + path : path));
  }
  std::erase_if(files, [&](const std::string& file) {
    return file.starts_with(".worklog/") || platform::is_folder(repository.paths.locate(file).value_or(""));
  });
  return files;
}

std::string notes_on(const std::string& file, Repository& repository, const Viewer& viewer,
                     const HookEvent& event, SessionMemory& memory, std::size_t room, Millis now) {
  EntryPage page;
  std::vector<EventRef> unseen;
  const auto fact = [&](std::string_view id) { return fmt::format("shown {} {}", event.agent, id); };
  for (const EventRef ref : linked_to(viewer.state(), repository.paths, file).entries) {
    const Kind kind = viewer.state().events()[ref].kind;
    if (kind != Kind::dead_end && kind != Kind::decision) break;
    if (viewer.state().is_current(ref) && !memory.has(fact(viewer.state().events().id_of(ref))))
      unseen.push_back(ref);
  }
  if (unseen.empty()) return {};
  for (const EventRef ref : std::span(unseen).first(std::min<std::size_t>(unseen.size(), 8)))
    page.entries.push_back(viewer.entry(ref));
  fit_page(page, Placement::alone, room, now);

  std::string text = fmt::format("worklog: earlier sessions recorded this about {}.\n", shown_path(file));
  EntryWriter writer(now);
  for (const EntryView& entry : page.entries) {
    memory.learn(fact(entry.id));
    text += writer.item(entry, Placement::alone);
  }
  if (unseen.size() > page.entries.size())
    text += fmt::format("{} more: call get_file_context.\n", unseen.size() - page.entries.size());
  return text;
}

Json on_file_use(Repository& repository, const HookEvent& event, Millis now) {
  const std::vector<std::string> files = touched_files(repository, event);
  if (files.empty()) return {};
  const Viewer viewer = repository.view();
  SessionMemory memory(repository.ledger.folder, event.session);
  if (event.is_edit && std::ranges::any_of(files, is_in_repository)) memory.learn("edited");
  std::string text;
  for (const std::string& file : files) {
    if (text.size() + 500 < kFileNoteBytes)
      text += notes_on(file, repository, viewer, event, memory, kFileNoteBytes - text.size(), now);
  }
  return context(event, text);
}

std::string reminder(const Viewer& viewer, const HookEvent& event, SessionMemory& memory, Millis now) {
  const State& state = viewer.state();
  const Symbol session = state.events().sessions().find(event.session);
  if (state.sessions().writes(session).empty()) {
    if (!memory.has("edited") || !memory.learn("reminded to log")) return {};
    return "worklog: this session edited files and recorded nothing. Call log_work with what you did and "
           "why, and log_entry for "
           "any dead end. If there is nothing worth keeping, just stop; this is said once.";
  }
  std::string list;
  std::size_t unlisted = 0;
  for (const TaskRef task : touched_tasks(state, session)) {
    if (!owes_handoff(state, session, task) ||
        !memory.learn(fmt::format("reminded of {}", state.task_id(task))))
      continue;
    if (list.size() > kReminderBytes) {
      ++unlisted;
    } else {
      list += fmt::format("- {}\n  {}\n", task_line(viewer.task(task), now),
                          how_to_hand_off(state.task_id(task)));
    }
  }
  if (unlisted > 0) list += fmt::format("{} more: session_status names them.\n", unlisted);
  return list.empty() ? ""
                      : fmt::format(
                            "worklog: before you stop, leave a handoff for the next session.\n{}This is said "
                            "once for each task.",
                            list);
}

Json on_stop(Repository& repository, const HookEvent& event, Millis now) {
  if (event.follows_reminder) return {};
  const Viewer viewer = repository.view();
  SessionMemory memory(repository.ledger.folder, event.session);
  const std::string text = reminder(viewer, event, memory, now);
  if (text.empty()) return {};
  const Dialect& dialect = event.client->dialect;
  Json answer = answer_with(event, dialect.reminder, text);
  if (!dialect.decision.empty()) set_at(answer, dialect.decision, "block");
  return answer;
}

}  // namespace

Json answer_hook(Settings settings, const Client& configured, const Json& payload) {
  HookEvent event = read_hook_event(configured, payload);
  if (!event.moment || (event.session.empty() && event.moment != Moment::start)) return {};
  event.folder = event.folder.empty() ? settings.working_folder : normalize_path(event.folder);
  // The server stays where the client started it, wherever the agent has gone since; so must we.
  const std::string launch_folder =
      event.client->launch_variable.empty()
          ? ""
          : platform::environment(std::string(event.client->launch_variable).c_str());
  settings.working_folder = launch_folder.empty() ? event.folder : normalize_path(launch_folder);

  Workspace workspace(std::move(settings));
  Repository* repository = nullptr;
  try {
    repository = &workspace.repository(event.folder);
  } catch (const Error&) {
    return {};  // Installed for the user, hooks also run where there is no repository.
  }
  const LogFolder& folder = repository->ledger.folder;
  if (!folder.is_in_use()) return {};
  switch (*event.moment) {
    case Moment::start: return on_start(workspace, folder, event);
    case Moment::prompt: return on_prompt(workspace, folder, event);
    case Moment::before_tool: return stamp(event);
    case Moment::after_tool: return on_file_use(*repository, event, workspace.now());
    default: return on_stop(*repository, event, workspace.now());
  }
}

}  // namespace worklog
