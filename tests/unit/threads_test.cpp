// Uses only the log and the layers below it, so that CI can also build it alone under ThreadSanitizer.
#include <doctest/doctest.h>

#include <filesystem>
#include <future>

#include "src/base/json/parse.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/store/log/event_log.hpp"

namespace worklog::testing {

TEST_CASE("long logs are read whole on several threads, by two readers at once") {
  constexpr int kEvents = 12'000;
  std::string text;
  for (int number = 0; number < kEvents; ++number) {
    text +=
        fmt::format(R"({{"at":"2026-09-01T00:00:00Z","tool":"log_work","task":"t-{0}","summary":"{1:0200}",)"
                    R"("files":["{0}.c"],"sessionId":"s{0}","id":"e{1}"}})"
                    "\n",
                    number % 7, number);
    if (number % 5000 == 1) text += "damage, which the helpers leave to the reader\n";
  }
  const std::u8string folder = std::filesystem::temp_directory_path().generic_u8string();
  const std::string path =
      fmt::format("{}/worklog-test-{:x}", std::string(folder.begin(), folder.end()), platform::random_bits());
  platform::replace_file(path, text, platform::Durability::scratch);

  const auto read = [&] {
    EventLog log([&] { return std::vector{path}; });
    log.catch_up();
    const Event& last = log.event(log.state().events().find("e11999"));
    parse_json(R"({"task":"another parse must not disturb that event"})");
    return fmt::format("{} {} {}", log.state().entries().all().size(), log.problems().total, last.task);
  };
  std::future<std::string> other = std::async(std::launch::async, read);
  CHECK(read() == "12000 3 t-1");
  CHECK(other.get() == "12000 3 t-1");
  platform::remove_path(path);
}

}  // namespace worklog::testing
