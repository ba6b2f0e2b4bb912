// One libFuzzer program for all the targets. FUZZ_TARGET chooses; tools/fuzz runs it.
#include <algorithm>
#include <cstdint>

#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using worklog::fuzz::Target;
  static const auto targets = worklog::fuzz::targets();
  static const auto target =
      std::ranges::find(targets, worklog::platform::environment("FUZZ_TARGET"), &Target::name);
  if (target == targets.end()) throw worklog::Error("FUZZ_TARGET must name a folder of tests/fuzz/inputs");
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
