#pragma once

#include <optional>
#include <string>
#include <vector>

#include "projections/state.hpp"
#include "src/base/support/reply.hpp"
#include "src/store/git/git.hpp"
#include "src/store/log/log_folder.hpp"
#include "src/writes/forward/receiver.hpp"

namespace worklog {

// A tool call, as far as is needed to recognise its repetition.
struct Call {
  std::string session;
  Tool tool = Tool::unknown;
  std::string arguments;
  Millis at = 0;
};

// Sends stored events on, in order. Each waits as a file in local/outbox/ until the receiver has settled it,
// so neither a crash nor a switch of branch loses one.
class Forwarder {
 public:
  Forwarder(const LogFolder& folder, Git& git, Receiver receiver)
      : folder_(folder), git_(git), receiver_(std::move(receiver)) {}

  // Sends what waits and then these events, all within five seconds. `reply` is what the write had to say.
  Reply forward(const Call& call, const std::string& lines, const std::string& reply);

  // If this call repeats one whose forwarding failed, sends that event again and gives the reply.
  std::optional<Reply> repeat(const Call& call, const State& state);

  struct Progress {
    std::size_t delivered = 0;
    std::vector<std::string> refusals;
    std::string failure;  // What stopped it, if anything did.
  };
  // Sends all that waits, with five seconds for each.
  Progress push();

  std::size_t waiting() const { return waiting_names().size(); }

 private:
  std::vector<std::string> waiting_names(const std::vector<std::string>& except = {}) const;
  Progress send_waiting(const std::vector<std::string>& except, std::optional<Millis> deadline);
  Delivery send(Json event, Millis deadline);

  const LogFolder& folder_;
  Git& git_;
  Receiver receiver_;
};

}  // namespace worklog
