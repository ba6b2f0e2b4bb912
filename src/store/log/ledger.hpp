#pragma once

#include "src/store/log/disk.hpp"
#include "src/store/log/event_log.hpp"
#include "src/store/log/log_folder.hpp"

namespace worklog {

// A folder and its replayed log.
struct Ledger {
  Ledger(std::string path, std::string boundary)
      : folder(std::move(path), std::move(boundary)), log([copy = folder] { return copy.log_files(); }) {}

  LogFolder folder;
  EventLog log;
};

}  // namespace worklog
