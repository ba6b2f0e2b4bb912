#include "src/doors/hooks/session_memory.hpp"

#include "src/base/platform/filesystem.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/hash.hpp"

namespace worklog {

SessionMemory::SessionMemory(const LogFolder& folder, std::string_view session)
    : file_(folder.writable_local("sessions/" + file_name_for(session)), platform::File::Mode::append) {
  if (!platform::lock_within(file_, kSecond)) throw Error("another hook holds {}", file_.path());
  LineReader reader = platform::lines_of(file_);
  for (Line line; reader.next(line);) facts_.emplace(line.text);
}

bool SessionMemory::has(std::string_view fact) const { return facts_.contains(file_name_for(fact)); }

bool SessionMemory::learn(std::string_view fact) {
  const auto [known, is_new] = facts_.insert(file_name_for(fact));
  if (is_new) file_.append(*known + "\n");
  return is_new;
}

void SessionMemory::forget_old_sessions(const LogFolder& folder, Millis now) {
  folder.forget_old_memos("sessions", now);
}

}  // namespace worklog
