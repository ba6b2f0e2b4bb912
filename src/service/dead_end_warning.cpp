#include "src/service/dead_end_warning.hpp"

#include <algorithm>
#include <ranges>

#include "src/base/support/quote.hpp"
#include "src/reads/queries/resolve.hpp"
#include "src/reads/recall/gate.hpp"
#include "src/reads/render/phrases.hpp"

namespace worklog {
namespace {

// Each costs up to a quarter of a write at 100,000 events, and a long plan must stay within twenty writes.
constexpr std::size_t kMostProposalsChecked = 30;
constexpr std::size_t kMostWarningsForOne = 3;
constexpr std::size_t kMostWarningsInReply = 6;

}  // namespace

std::string dead_end_warnings(const Request& request, const std::vector<Draft>& proposals) {
  Repository& repository = request.repository;
  EventLog& log = repository.ledger.log;
  if (log.state().entries().of_kind(Kind::dead_end).empty()) return {};
  Gate gate(log, request.workspace.analyzer(), repository.dead_ends);
  std::string lines;
  std::vector<EventRef> named;
  for (const Draft& draft : proposals | std::views::take(kMostProposalsChecked)) {
    const std::string_view body = draft.arguments.json()[spec_of(draft.tool).meaning.body].text();
    const std::vector<EventRef> close = gate.like_plan(draft.arguments.text("title"), body);
    for (const EventRef ref : close | std::views::take(kMostWarningsForOne)) {
      if (named.size() == kMostWarningsInReply || std::ranges::count(named, ref) > 0) continue;
      named.push_back(ref);
      const EntryView dead_end = Viewer(log, repository.tracker, request.now).entry(ref);
      lines += fmt::format("\n{} is close to dead end {}{}; read it with get_entry: {}",
                           proposals.size() > 1 ? draft.arguments.text("task") : "This",
                           short_id(dead_end.id), origin_phrase(dead_end), in_quotes(dead_end.title()));
    }
  }
  return lines;
}

}  // namespace worklog
