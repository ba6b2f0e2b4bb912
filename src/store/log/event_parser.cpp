#include "src/store/log/event_parser.hpp"

#include <algorithm>
#include <array>

#include "schema/ids.hpp"
#include "schema/tools.hpp"
#include "src/base/json/dom.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"

namespace worklog {
namespace {

using simdjson::SUCCESS;
using simdjson::dom::element;

static_assert(kLinePadding >= simdjson::SIMDJSON_PADDING);

// Far enough from overflow that a writer can always add one.
constexpr Millis kLatestClock = Millis{1} << 62;

// The fields whose meaning depends on others, which may come later in the line.
struct Pending {
  std::string_view at;
  std::string_view kind;
  std::optional<std::string_view> priority;
  std::optional<Millis> clock;
  bool is_newer = false;
};

std::string_view text_of(element value) { return value.is_string() ? value.get_string().value_unsafe() : ""; }

// Task ids are printed unquoted, so nothing else may pass for one.
std::string_view task_id_of(element value) {
  const std::string_view id = text_of(value);
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> table{};
    for (char c = 0; c < 127; ++c) table[c] = is_ascii_alnum(c) || is_one_of(c, "-_.");
    return table;
  }();
  bool is_plain = id.size() <= 64;
  for (const char c : id) is_plain &= kIsPlain[static_cast<unsigned char>(c)];
  return is_plain ? id : "";
}

// A lone string stands for a list of one. Returns whether the value was either.
template <class Visit>
bool for_each_item(element value, Visit visit) {
  if (value.is_string()) visit(value);
  if (!value.is_array()) return value.is_string();
  const simdjson::dom::array items = value.get_array().value_unsafe();
  for (const element item : items) visit(item);
  return true;
}

bool mention(Event& event, Role role, element value) {
  return for_each_item(value, [&](element item) {
    const std::string_view target =
        role == Role::need || role == Role::parent ? task_id_of(item) : text_of(item);
    if (!target.empty()) event.mentions.push_back({.role = role, .target = target});
  });
}

void mention_file(Event& event, element item) {
  Mention link{.role = Role::file, .target = text_of(item)};
  if (item.is_object()) {
    const simdjson::dom::object object = item.get_object().value_unsafe();
    for (const auto [key, value] : object) {
      if (key == "path") link.target = text_of(value);
      if (key == "hash") link.hash = parse_hash(text_of(value));
      if (key == "auto" && value.is_bool() && value.get_bool().value_unsafe()) link.role = Role::auto_file;
    }
  }
  if (!link.target.empty()) event.mentions.push_back(link);
}

void add_prose(Event& event, element value) {
  for_each_item(value, [&](element item) { event.prose.push_back(text_of(item)); });
}

[[gnu::noinline]] void read_rare_field(std::string_view key, element value, Event& event, Pending& pending) {
  if (key == "files") {
    for_each_item(value, [&](element item) { mention_file(event, item); });
  } else if (key == "decision" || key == "alternatives" || key == "consequences" || key == "intent" ||
             key == "followups" || key == "command" || key == "url" || key == "path") {
    add_prose(event, value);
  } else if (key == "clock") {
    Millis clock = 0;
    if (value.get(clock) == SUCCESS && clock >= 0 && clock < kLatestClock) pending.clock = clock;
  } else if (key == "priority") {
    if (value.is_string()) pending.priority = text_of(value);
  } else if (key == "labels") {
    event.carries.labels = mention(event, Role::label, value);
  } else if (key == "needs") {
    event.carries.needs = mention(event, Role::need, value);
  } else if (key == "parent") {
    event.carries.parent = mention(event, Role::parent, value);
  } else if (key == "answers") {
    mention(event, Role::answers, value);
  } else if (key == "supersedes") {
    mention(event, Role::supersedes, value);
  } else if (key == "entry") {
    mention(event, Role::entry, value);
  } else if (key == "unlink") {
    mention(event, Role::unlink, value);
  } else if (key == "meta") {
    event.carries.source = value["source"].is_string();
  }
}

// Replay spends its time here, so the fields of every line are told apart by length first.
bool read_common_field(std::string_view key, element value, Event& event, Pending& pending) {
  const auto take = [&](std::string_view name, std::string_view& field) {
    if (key != name) return false;
    field = text_of(value);
    return true;
  };
  switch (key.size()) {
    case 1:
      if (key == "v")
        pending.is_newer = value.is_number() && value.get_double().value_unsafe() > kFormatVersion;
      return true;
    case 2: return take("at", pending.at) || take("id", event.id);
    case 4:
      if (key == "task") {
        event.task = task_id_of(value);
      } else if (key == "body") {
        event.carries.body = value.is_string();
        event.prose.push_back(text_of(value));
      } else {
        return take("tool", event.tool_name) || take("kind", pending.kind);
      }
      return true;
    case 5:
      if (key != "title") return key == "model";
      event.title = text_of(value);
      event.carries.title = value.is_string();
      return true;
    case 6:
      if (key != "status")
        return take("branch", event.branch) || take("author", event.author) || key == "commit";
      event.status = status_named(text_of(value));
      return true;
    case 7:
      if (key != "summary") return false;
      event.prose.push_back(text_of(value));
      event.carries.summary = !event.prose.back().empty();
      return true;
    case 9: return take("sessionId", event.session);
    default: return false;
  }
}

Kind kind_of(const Event& event, std::string_view stated) {
  switch (event.tool) {
    case Tool::log_entry: {
      const Kind kind = kind_named(stated);
      return kind == Kind::none || kind > Kind::decision ? Kind::note : kind;
    }
    case Tool::record_decision: return Kind::decision;
    case Tool::log_work: return Kind::work;
    case Tool::report_test_run: return Kind::test_run;
    case Tool::link_pr: return Kind::pr;
    case Tool::sync_doc: return Kind::doc;
    case Tool::update_progress:
      return event.carries.summary || event.task.empty() ? Kind::progress : Kind::none;
    default: return Kind::none;
  }
}

bool has_effect(const Event& event, Role role) {
  switch (role) {
    case Role::file:
    case Role::auto_file: return is_write(event.tool) && event.tool != Tool::retract;
    case Role::unlink: return event.tool == Tool::link_files;
    case Role::entry: return event.tool == Tool::link_files || event.tool == Tool::retract;
    case Role::answers:
    case Role::supersedes: return event.kind != Kind::none;
    default: return event.tool == Tool::create_task || event.tool == Tool::edit_task;
  }
}

// Drops what this tool cannot say, whatever the line holds.
void interpret(Event& event, const Pending& pending) {
  event.tool = tool_named(event.tool_name);
  event.kind = kind_of(event, pending.kind);
  event.order = pending.clock.value_or(event.at);
  if (event.tool != Tool::create_task && event.tool != Tool::update_progress) event.status = Status::none;
  if (pending.priority)
    event.priority = pending.priority->empty() ? Priority::normal : priority_named(*pending.priority);
  if (!is_write(event.tool)) event.task = {};
  std::erase_if(event.mentions, [&](const Mention& item) { return !has_effect(event, item.role); });
}

void clear(Event& event) {
  event.id = event.tool_name = event.task = event.session = event.author = event.branch = event.title = {};
  event.status = Status::none;
  event.priority = Priority::none;
  event.carries = {};
  event.mentions.clear();
  event.prose.clear();
}

Verdict damaged(std::string_view cause) { return {.kind = LineKind::damaged, .cause = cause}; }

}  // namespace

bool is_conflict_marker(std::string_view line) {
  return line.size() >= 7 && is_one_of(line[0], "<=>|") && line.find_first_not_of(line[0]) >= 7;
}

EventParser EventParser::for_another_thread() {
  EventParser parser;
  parser.own_parser_ = std::make_shared<simdjson::dom::parser>(new_dom_parser());
  return parser;
}

Verdict EventParser::parse(const Line& line) {
  return line.is_too_long ? damaged("longer than the limit of 4 MB") : parse_text(line.text, true);
}

Verdict EventParser::parse(std::string_view text) { return parse_text(text, false); }

// Flattened, so that keys are compared with constants and not through calls.
[[gnu::flatten]] Verdict EventParser::parse_text(std::string_view text, bool is_padded) {
  if (text.empty()) return {.kind = LineKind::blank};
  if (text[0] != '{') {
    if (is_conflict_marker(text))
      return {.kind = LineKind::conflict_marker, .cause = "a merge conflict marker"};
    return damaged(contains(text, std::string_view("\0", 1)) ? "not UTF-8 text (it holds NUL bytes)"
                                                             : "not a JSON object");
  }
  simdjson::dom::parser& parser = own_parser_ ? *own_parser_ : dom_parser();
  simdjson::dom::object object;
  if (const auto error = parser.parse(text.data(), text.size(), !is_padded).get(object); error != SUCCESS) {
    return damaged(describe(error));
  }
  clear(event_);
  Pending pending;
  for (const auto [key, value] : object) {
    if (!read_common_field(key, value, event_, pending)) read_rare_field(key, value, event_, pending);
  }
  if (pending.is_newer) {
    return {.kind = LineKind::newer_version,
            .cause = "written in a newer format (upgrade worklog to read it)"};
  }
  const auto at = parse_instant(pending.at);
  if (!at) return damaged("`at` is missing or not an RFC 3339 time");
  if (event_.tool_name.empty()) return damaged("`tool` is missing");
  if (event_.id.empty()) return damaged("`id` is missing");
  event_.at = *at;
  event_.uuid = parse_uuid(event_.id).value_or(Uuid{});
  interpret(event_, pending);
  if (event_.tool == Tool::create_task && event_.task.empty()) {
    derived_task_ = format_task_id(hash_bytes(event_.id));
    event_.task = derived_task_;
  }
  return {};
}

}  // namespace worklog
