#include "src/service/repository.hpp"

#include "src/store/log/append.hpp"

namespace worklog {

void Repository::append(std::string_view lines, Millis now) {
  ledger.folder.create();
  const std::string waiting = receipts.waiting_lines();
  append_lines(disk, ledger.folder, segments.for_write(now), waiting + std::string(lines),
               platform::Durability::synced);
  if (!waiting.empty()) receipts.clear_waiting();
}

}  // namespace worklog
