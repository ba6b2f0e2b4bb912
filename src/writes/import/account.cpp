#include "src/writes/import/account.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/fields.hpp"

namespace worklog::imports {

std::size_t Account::imported() const {
  std::size_t count = updated;
  for (const auto& [kind, some] : added) count += some;
  return count;
}

std::size_t Account::skipped() const {
  std::size_t count = faults.size();
  for (const auto& [reason, some] : left) count += some;
  return count;
}

std::string added_text(const Account& account) {
  std::vector<std::string> counts;
  counts.reserve(account.added.size() + 1);
  for (const auto& [kind, count] : account.added)
    counts.push_back(counted(count, kind == Kind::none ? "task" : replace_all(name_of(kind), "_", " ")));
  if (account.updated > 0) counts.push_back(counted(account.updated, "later version"));
  return join(counts, ", ");
}

std::string to_text(const Account& account, bool is_dry_run) {
  constexpr std::size_t kMostNamed = 1000;
  std::string text = fmt::format("{} {} and {} {}, of {}.\n", is_dry_run ? "Would import" : "Imported",
                                 account.imported(), is_dry_run ? "skip" : "skipped", account.skipped(),
                                 counted(account.imported() + account.skipped(), "record"));
  for (const auto& [reason, count] : account.left) text += fmt::format("- skipped {}: {}\n", count, reason);
  std::vector<Fault> faults = account.faults;
  std::ranges::stable_sort(faults, {}, [](const Fault& fault) {
    const std::string_view place = fault.place;
    return std::tuple(place.substr(0, place.find_first_of("0123456789")), first_number(place), place);
  });
  for (const Fault& fault : std::span(faults).first(std::min(faults.size(), kMostNamed)))
    text += fmt::format("- skipped {}: {}\n", one_line(fault.place, 300), one_line(fault.cause, 400));
  if (faults.size() > kMostNamed) text += fmt::format("- skipped {} more\n", faults.size() - kMostNamed);
  if (account.imported() > 0) {
    text +=
        fmt::format("{}: {}.\n", is_dry_run ? "The log would gain" : "New in the log", added_text(account));
  }
  for (const auto& [remark, count] : account.remarks) text += fmt::format("Note: {} {}.\n", count, remark);
  return text;
}

}  // namespace worklog::imports
