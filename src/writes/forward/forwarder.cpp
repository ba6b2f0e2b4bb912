#include "src/writes/forward/forwarder.hpp"

#include <algorithm>
#include <unordered_set>

#include "schema/limits.hpp"
#include "schema/tools.hpp"
#include "src/base/json/parse.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/hash.hpp"
#include "src/base/support/text.hpp"
#include "src/reads/queries/resolve.hpp"

namespace worklog {
namespace {

using platform::File;
using enum Delivery::Outcome;

// A little under five seconds, which leaves the call time for its own work.
constexpr Millis kPatience = 4800;
// After this long, the same call is taken to mean a new event.
constexpr Millis kRepeatWindow = 30 * kMinute;

Json read_json(const std::string& path) {
  if (!platform::is_file(path)) return {};
  return parse_json(platform::read_file(path, 4 * limits::kLineBytes).value_or("")).value;
}

// Sorts as the log does.
std::string outbox_name(const Json& event) {
  const Millis order = event["clock"].integer().value_or(parse_instant(event["at"].text()).value_or(0));
  const std::string_view id = event["id"].text();
  return fmt::format("{:020}-{}.json", order, parse_uuid(id) ? std::string(id) : file_name_for(id));
}

// Where a call whose forwarding failed is remembered.
std::string memo_name(const Call& call) {
  const std::string_view arguments =
      spec_of(call.tool).meaning.latest_wins ? std::string_view() : call.arguments;
  return "forward/failed-" +
         file_name_for(fmt::format("{}\n{}\n{}", call.session, spec_of(call.tool).name, arguments));
}

}  // namespace

std::vector<std::string> Forwarder::waiting_names(const std::vector<std::string>& except) const {
  std::vector<std::string> names = platform::names_in(folder_.local("outbox"));
  std::erase_if(names, [&](const std::string& name) { return std::ranges::count(except, name) > 0; });
  if (names.empty()) return names;
  // What git tracks came with the clone, and a stranger's events must not go out under this user's key.
  const std::string outbox = platform::real_path(folder_.local("outbox")).value_or("");
  const std::string tracked = git_.ask({"ls-files", "-z", "--", ":(icase,literal)" + outbox}).value_or("");
  std::unordered_set<std::string_view> cloned;
  for (const std::string_view path : split(tracked, '\0')) cloned.insert(path.substr(path.rfind('/') + 1));
  std::erase_if(names, [&](const std::string& name) { return cloned.contains(name); });
  return names;
}

Delivery Forwarder::send(Json event, Millis deadline) {
  const Millis patience = deadline - platform::steady_now();
  if (patience <= 0)
    return {.outcome = failed, .cause = "the receiver is slow, and earlier events took the five seconds"};
  const std::string memo =
      "forward/session-" + file_name_for(receiver_.url + "\n" + std::string(event["sessionId"].text()));
  const Json their_session = read_json(folder_.local(memo));
  if (their_session.is_null()) {
    event.erase("sessionId");
  } else {
    event.set("sessionId", their_session);
  }
  Delivery delivery = receiver_.send(event, patience);
  if (their_session.is_null() && !delivery.session.empty()) {
    platform::replace_file(folder_.writable_local(memo), delivery.session, platform::Durability::scratch);
    folder_.forget_old_memos("forward", parse_instant(event["at"].text()).value_or(0));
  }
  return delivery;
}

Forwarder::Progress Forwarder::send_waiting(const std::vector<std::string>& except,
                                            std::optional<Millis> deadline) {
  Progress progress;
  for (const std::string& name : waiting_names(except)) {
    const std::string path = folder_.writable_local("outbox/" + name);
    std::optional<File> file;
    try {
      file.emplace(path, File::Mode::read);
    } catch (const Error&) {
      continue;  // Another server has just sent it.
    }
    // Whoever holds the lock is sending it now.
    const Json event = file->try_lock() ? read_json(path) : Json();
    if (!event.is_object()) continue;
    const Delivery delivery = send(event, deadline.value_or(platform::steady_now() + kPatience));
    if (delivery.outcome == failed) {
      progress.failure = delivery.cause;
      break;
    }
    platform::remove_path(path);
    if (delivery.outcome == delivered) {
      ++progress.delivered;
    } else {
      progress.refusals.push_back(fmt::format("{}: {}", short_id(event["id"].text()), delivery.cause));
    }
  }
  return progress;
}

Forwarder::Progress Forwarder::push() { return send_waiting({}, std::nullopt); }

Reply Forwarder::forward(const Call& call, const std::string& lines, const std::string& reply) {
  const Millis deadline = platform::steady_now() + kPatience;
  Delivery delivery;
  std::string remarks;
  try {
    std::vector<std::pair<Json, File>> own;
    std::vector<std::string> names;
    for (const std::string_view line : split(lines, '\n')) {
      Json event = parse_json(line).value;
      File file(folder_.writable_local("outbox/" + names.emplace_back(outbox_name(event))),
                File::Mode::append);
      platform::lock_within(file, kSecond);
      file.truncate(0);
      file.append(line);
      own.emplace_back(std::move(event), std::move(file));
    }

    const Progress earlier = send_waiting(names, deadline);
    if (!earlier.refusals.empty()) {
      remarks = fmt::format("\n{} will not be sent again, such as {}",
                            counted(earlier.refusals.size(), "earlier event"), earlier.refusals[0]);
    }
    delivery = {.outcome = earlier.failure.empty() ? delivered : failed, .cause = earlier.failure};
    for (const auto& [event, file] : own) {
      // The call's outcome is its worst event's. After a failure the rest wait, and so stay in order.
      if (delivery.outcome != failed) {
        if (Delivery sent = send(event, deadline); sent.outcome != delivered) delivery = std::move(sent);
      }
      if (delivery.outcome == failed) {
        file.sync();
      } else {
        platform::remove_path(file.path());
      }
    }
    if (delivery.outcome == delivered) return {.text = reply + remarks};
    const Json memo =
        Json::object({{"arguments", call.arguments}, {"at", call.at}, {"line", lines}, {"reply", reply}});
    platform::replace_file(folder_.writable_local(memo_name(call)), memo.dump(),
                           platform::Durability::scratch);
  } catch (const Error& error) {
    return {.text = fmt::format("{}\nThe event is saved, but forwarding failed: {}", reply, error.what()),
            .is_error = true};
  }
  return {
      .text = fmt::format("{}\nThe event is saved, but was not forwarded: {}. {}{}", reply, delivery.cause,
                          delivery.outcome == failed
                              ? "It goes again before the next event; you need not repeat the call."
                              : "It will not be sent again unless you repeat the call.",
                          remarks),
      .is_error = true};
}

std::optional<Reply> Forwarder::repeat(const Call& call, const State& state) {
  const Json memo = read_json(folder_.local(memo_name(call)));
  if (memo.is_null()) return std::nullopt;
  platform::remove_path(folder_.writable_local(memo_name(call)));
  const std::string lines(memo["line"].text());
  const bool is_repeat = memo["arguments"].text() == call.arguments &&
                         call.at - memo["at"].integer().value_or(0) < kRepeatWindow;
  if (!is_repeat || state.events().find(parse_json(first_line(lines)).value["id"].text()) == kNone)
    return std::nullopt;
  return forward(call, lines, std::string(memo["reply"].text()));
}

}  // namespace worklog
