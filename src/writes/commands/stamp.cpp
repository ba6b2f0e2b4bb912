#include "src/writes/commands/stamp.hpp"

#include <span>

#include "schema/limits.hpp"
#include "schema/tools.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"

namespace worklog {
namespace {

EventRef latest_related(const State& state, const Draft& draft) {
  const EventIndex& events = state.events();
  EventRef latest = kNone;
  const auto consider_task = [&](TaskRef task) {
    if (state.has_task(task)) events.keep_later(latest, state.tasks()[task].events.back());
  };
  const auto consider_amendments = [&](std::span<const EventRef> amendments) {
    if (!amendments.empty()) events.keep_later(latest, amendments.back());
  };
  const TaskRef task = events.find_task(draft.fields["task"].text());
  consider_task(task);
  for (const std::string_view field : {"entry", "answers", "supersedes"}) {
    const std::string_view id = draft.fields[field].text();
    if (id.empty()) continue;
    consider_amendments(state.entries().amendments(events, id));
    const EventRef entry = events.find(id);
    if (entry == kNone) continue;
    events.keep_later(latest, entry);
    if (draft.tool == Tool::link_files) consider_task(events[entry].task);
  }
  // Links on a task speak for its entries, so they must also follow the links made on those.
  if (draft.tool == Tool::link_files && state.has_task(task)) {
    for (const EventRef ref : state.tasks()[task].events)
      consider_amendments(state.entries().amendments(ref));
  }
  return latest;
}

}  // namespace

std::optional<Millis> clock_for(const State& state, const Draft& draft, Millis at) {
  const EventRef latest = latest_related(state, draft);
  if (latest == kNone) return std::nullopt;
  const Millis order = state.events()[latest].order;
  const bool sorts_after = at != order ? at > order : draft.id > state.events().id_of(latest);
  return sorts_after ? std::nullopt : std::optional(order + 1);
}

Json to_json(const Link& link) {
  Json json = Json::object({{"path", link.path}});
  if (link.hash) json.set("hash", format_hash(*link.hash));
  if (link.is_automatic) json.set("auto", true);
  for (const auto& [name, member] : kLinkFields) json.set_unless_empty(name, link.*member);
  return json;
}

std::string event_line(const Draft& draft, Millis at, const Envelope& envelope) {
  const ToolSpec& tool = spec_of(draft.tool);
  Json event = Json::object({{"at", format_instant(at)}, {"tool", tool.name}});
  event.set_unless_empty("task", draft.fields["task"].text());
  for (const ArgumentSpec& argument : tool.arguments) {
    if (draft.fields.has(argument.name)) event.set(argument.name, draft.fields[argument.name]);
  }
  event.set_unless_empty("tree", draft.fields["tree"].text())
      .set_unless_empty("branch", envelope.branch)
      .set_unless_empty("commit", envelope.commit)
      .set_unless_empty("author", envelope.author)
      .set_unless_empty("model", envelope.model);
  if (envelope.clock) event.set("clock", *envelope.clock);
  event.set_unless_empty("sessionId", envelope.session).set("id", draft.id).set("v", kFormatVersion);
  if (!envelope.source.empty()) event.set("meta", Json::object({{"source", envelope.source}}));

  std::string line = event.dump();
  if (line.size() > limits::kLineBytes)
    throw Error("the event would take {} bytes; a line's limit is 4 MB", line.size());
  return line += '\n';
}

std::string random_event_id() {
  return format_uuid(with_version({.high = platform::random_bits(), .low = platform::random_bits()}, 4));
}

}  // namespace worklog
