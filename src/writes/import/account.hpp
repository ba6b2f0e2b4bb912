#pragma once

#include <string>

#include "src/writes/import/record.hpp"

namespace worklog::imports {

// What became of each record. Imported and skipped add up to the total.
struct Account {
  std::map<Kind, std::size_t> added;
  std::size_t updated = 0;  // Records whose later version brought something.
  std::map<std::string, std::size_t> left;
  std::vector<Fault> faults;
  std::map<std::string, std::size_t> remarks;

  std::size_t imported() const;
  std::size_t skipped() const;
  bool is_all_refused() const { return !faults.empty() && skipped() == faults.size() && imported() == 0; }
};

// Such as "613 tasks, 1 decision".
std::string added_text(const Account& account);
std::string to_text(const Account& account, bool is_dry_run);

}  // namespace worklog::imports
