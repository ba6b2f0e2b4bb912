#include "src/doors/hooks/audience.hpp"

#include "src/base/support/hash.hpp"

namespace worklog {

Audience::Audience(const HookCall& call)
    : event_(call.event),
      now_(call.workspace.now()),
      memory_(call.workspace, call.repository, event_.session) {
  // A subagent writes under its parent's session, and has seen nothing that was written before it began.
  if (!event_.agent.empty()) memory_.learn(beginning_fact(), now_);
}

std::string Audience::shown_fact(const std::string& mark) const {
  return "shown " + file_name_for(fmt::format("{}\n{}\n{}", event_.agent, since(), mark));
}

Listener Audience::listener() const {
  return {.session = event_.session, .since = since(), .has_heard = [this](const std::string& mark) {
            return memory_.has(shown_fact(mark));
          }};
}

void Audience::has_seen(const EntryView& entry) {
  for (const std::string& mark : marks_of(entry)) memory_.learn(shown_fact(mark), now_);
}

std::string Audience::tell(Recalled recalled, std::size_t room) {
  fit(recalled, room, now_);
  for (const EntryView& entry : recalled.entries) has_seen(entry);
  return to_text(recalled, now_);
}

}  // namespace worklog
