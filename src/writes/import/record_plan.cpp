#include "src/writes/import/record_plan.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "schema/limits.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/drafts.hpp"

namespace worklog::imports {
namespace {

class RecordPlanner {
 public:
  RecordPlanner(const Batch& batch, const Record& record)
      : batch_(batch),
        state_(batch.log.state()),
        record_(record),
        source_(batch.source_of(record.id)),
        drafter_(record, source_, batch.own_key),
        first_(find_here(state_, event_id(source_, ""))),
        remarks_(record.remarks) {}

  void add_to(Plan& plan) {
    record_.kind == Kind::none ? plan_task() : plan_entry();
    Account& account = plan.account;
    if (events_.empty()) return void(++account.left[why_nothing_]);
    ++(first_ == kNone ? account.added[record_.kind] : account.updated);
    if (first_ == kNone) {
      for (const std::string& remark : remarks_) ++account.remarks[remark];
    }
    if (why_nothing_ == kChangedHere)
      ++account.remarks["tasks keep a status or a title that was changed here"];
    drafter_.add_remarks(account.remarks);
    std::ranges::move(events_, std::back_inserter(plan.events));
  }

 private:
  static constexpr const char* kChangedHere = "changed here since, which the source does not overrule";
  static constexpr const char* kOlder = "an older version than the one that was imported";

  const EventHeader& header(EventRef ref) const { return state_.events()[ref]; }
  Millis first_order() const { return record_.created + record_.rank % kMinute; }

  void add(Draft draft, std::string_view name, Millis at, Millis order, std::string_view author = {}) {
    if (record_.kind == Kind::none) draft.arguments.set("task", task_id_of(source_));
    PlannedEvent event = stamped(std::move(draft), source_, name, at, order, drafter_.author(author));
    if (find_here(state_, event.draft.id) != kNone || !ids_.insert(event.draft.id).second) return;
    event.own_file = record_.own_file;
    event.commit = record_.commit;
    event.is_of_closed_task = is_closed(record_.status);
    events_.push_back(std::move(event));
  }

  void add_after_first(Draft draft, std::string_view name, Millis at, std::string_view author = {}) {
    add(std::move(draft), name, at, std::max(at, first_order() + 1), author);
  }

  // Where dates are coarse or absent, the same change can come twice, or seem no later than the last.
  void add_change(Draft draft, const std::string& name, Millis at, EventRef last) {
    const bool takes_effect = last == kNone || (std::max(at, first_order() + 1) > header(last).order &&
                                                find_here(state_, event_id(source_, name)) == kNone);
    if (takes_effect) return add_after_first(std::move(draft), name, at);
    add(std::move(draft), name + "\nafter " + state_.events().id_of(last), at,
        std::max(at, header(last).order + 1));
  }

  std::string linked_task(const std::string& id) {
    std::string task = task_id_of(batch_.source_of(id));
    const auto other = batch_.records.find(id);
    const bool is_coming = other != batch_.records.end() && other->second.kind == Kind::none;
    if (id != record_.id && (is_coming || state_.has_task(state_.events().find_task(task)))) return task;
    remarks_.emplace_back("links to deleted or absent tasks were left out");
    return {};
  }

  void set_graph(Draft& draft) {
    std::set<std::string> needs;
    for (const std::string& id : record_.needs) {
      if (needs.size() == limits::kListItems) {
        remarks_.emplace_back("needs past the limit of 200 were left out");
      } else if (std::string task = linked_task(id); !task.empty()) {
        needs.insert(std::move(task));
      }
    }
    if (!needs.empty()) draft.arguments.set("needs", Json::array_of(needs));
    for (const std::string& id : record_.parents) {
      const std::string task = linked_task(id);
      if (!task.empty() && draft.arguments.has("parent"))
        remarks_.emplace_back("second parents were left out");
      if (!task.empty() && !draft.arguments.has("parent")) draft.arguments.set("parent", task);
    }
  }

  bool is_older_than_imported(const Task& task) const {
    Millis latest = std::max({record_.created, record_.updated, record_.status_at});
    for (const TaskNote& note : record_.notes) latest = std::max(latest, note.at);
    return record_.updated != kUndated && std::ranges::any_of(task.events, [&](EventRef ref) {
             return header(ref).is_own() && header(ref).carries.source && header(ref).at > latest;
           });
  }

  // Whether the source may set a field that `setter` set last.
  bool may_change(EventRef setter) {
    if (setter == kNone || header(setter).carries.source) return true;
    why_nothing_ = kChangedHere;
    return false;
  }

  void plan_title(const Task& task, const Json& title) {
    EventRef titled = first_;
    for (const EventRef ref : task.events) {
      if (header(ref).is_own() && !header(ref).is_entry() && header(ref).carries.title) titled = ref;
    }
    if (batch_.log.fields(titled)["title"].dump() == title.dump() || !may_change(titled)) return;
    Draft edit{.tool = Tool::edit_task};
    edit.arguments.set("title", title);
    add_change(std::move(edit), fmt::format("title:{}:{}", record_.updated, title.text()), record_.updated,
               titled);
  }

  void plan_task() {
    Draft created = drafter_.subject();
    const Task fresh;
    const TaskRef known = first_ == kNone ? TaskRef(kNone) : header(first_).task;
    const Task& task = known == kNone ? fresh : state_.tasks()[known];
    if (is_older_than_imported(task)) return void(why_nothing_ = kOlder);
    if (known == kNone) {
      set_graph(created);
      add(std::move(created), "", record_.created, first_order(), record_.author);
    } else {
      plan_title(task, created.arguments["title"]);
    }
    for (const TaskNote& note : record_.notes) {
      if (!trim(note.text).empty())
        add_after_first(drafter_.note(note), note.name + ":" + note.text, note.at, note.author);
    }
    if (record_.status != Status::none && record_.status != task.status && may_change(task.status_set)) {
      add_change(drafter_.status(), fmt::format("{}:{}", name_of(record_.status), record_.status_at),
                 record_.status_at, task.status_set);
    }
  }

  // The last of the entry's versions, each of which supersedes the one before.
  EventRef latest_version() const {
    std::set<EventRef> seen;
    for (EventRef version = first_;;) {
      const EventRef next = state_.standing(version).superseded_by;
      if (next == kNone || !seen.insert(next).second ||
          batch_.log.fields(next)["meta"]["source"].text() != source_)
        return version;
      version = next;
    }
  }

  static std::string content_of(const Json& fields) {
    std::string content;
    for (const char* key : {"kind", "title", "body", "decision", "alternatives", "consequences"})
      content += fields[key].dump();
    return content;
  }

  bool is_named_by_successor() const {
    const auto named = batch_.predecessors.find(record_.successor);
    return named != batch_.predecessors.end() && named->second == record_.id &&
           find_here(state_, event_id(batch_.source_of(record_.successor), "")) == kNone;
  }

  void add_version(Draft draft, const std::string& earlier_id, Millis earlier_order) {
    const std::string name = fmt::format("{}\nafter {}", content_of(draft.arguments.json()), earlier_id);
    draft.arguments.set("supersedes", earlier_id);
    add(std::move(draft), name, record_.updated, std::max(record_.updated, earlier_order + 1),
        record_.author);
  }

  void plan_entry() {
    const bool has_ended = !record_.ending.empty();
    if (first_ == kNone) {
      Draft draft = drafter_.subject();
      if (const auto earlier = batch_.predecessors.find(record_.id); earlier != batch_.predecessors.end())
        draft.arguments.set("supersedes", event_id(batch_.source_of(earlier->second), ""));
      add(std::move(draft), "", record_.created, first_order(), record_.author);
      if (has_ended && !is_named_by_successor())
        add_version(drafter_.ending(), event_id(source_, ""), first_order());
      return;
    }
    const EventRef latest = latest_version();
    Draft draft = has_ended ? drafter_.ending() : drafter_.subject();
    if (content_of(batch_.log.fields(latest)) == content_of(draft.arguments.json())) return;
    if (has_ended && (!state_.is_current(latest) || (latest == first_ && is_named_by_successor()))) return;
    if (!state_.is_current(latest)) return void(why_nothing_ = kChangedHere);
    add_version(std::move(draft), state_.events().id_of(latest), header(latest).order);
  }

  const Batch& batch_;
  const State& state_;
  const Record& record_;
  std::string source_;
  Drafter drafter_;
  EventRef first_;  // What an earlier import made of it.
  std::vector<std::string> remarks_;
  std::string why_nothing_ = "already imported";
  std::set<std::string> ids_;
  std::vector<PlannedEvent> events_;
};

}  // namespace

std::string event_id(std::string_view source, std::string_view name) {
  return format_uuid(derived_uuid(fmt::format("{}\n{}", source, name)));
}
std::string task_id_of(std::string_view source) { return format_task_id(hash_bytes(source)); }

EventRef find_here(const State& state, std::string_view id) {
  const EventRef ref = state.events().find(id);
  return ref != kNone && state.events()[ref].is_own() ? ref : EventRef(kNone);
}

void plan_record(const Batch& batch, const Record& record, Plan& plan) {
  RecordPlanner(batch, record).add_to(plan);
}

}  // namespace worklog::imports
