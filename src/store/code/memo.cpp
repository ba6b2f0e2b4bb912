#include "src/store/code/memo.hpp"

#include "src/base/json/parse.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/base/support/error.hpp"

namespace worklog {
namespace {

constexpr std::size_t kLargestMemo = std::size_t{8} << 20;

}  // namespace

Json load_memo(const LogFolder& folder, std::string_view name) try {
  folder.require_inside(folder.local(name));
  return parse_json(platform::read_file(folder.local(name), kLargestMemo).value_or("null")).value;
} catch (const Error&) {
  return {};
}

void save_memo(const LogFolder& folder, std::string_view name, const Json& content) try {
  if (folder.is_in_use())
    platform::replace_file(folder.writable_local(name), content.dump(), platform::Durability::scratch);
} catch (const Error&) {
  return;
}

}  // namespace worklog
