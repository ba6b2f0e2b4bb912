#include "tests/fuzz/targets.hpp"
#include "tests/unit/scratch.hpp"

namespace worklog::testing {

TEST_CASE("every fuzz target holds on its kept inputs") {
  for (const fuzz::Target& target : fuzz::targets()) {
    const std::string folder = fmt::format("{}/fuzz/inputs/{}", TESTS_FOLDER, target.name);
    const std::vector<std::string> names = platform::names_in(folder);
    CHECK_MESSAGE(!names.empty(), folder);
    for (const std::string& name : names) {
      const std::string path = fmt::format("{}/{}", folder, name);
      CHECK_NOTHROW_MESSAGE(target.run(platform::read_file(path, 1 << 20).value_or("")), path);
    }
  }
}

}  // namespace worklog::testing
