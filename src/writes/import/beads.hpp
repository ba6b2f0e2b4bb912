#pragma once

#include <map>
#include <string>
#include <vector>

#include "projections/state.hpp"
#include "src/base/json/json.hpp"
#include "src/base/support/line_reader.hpp"

// Imports .beads/issues.jsonl. Every byte of an imported event derives from its record, so two clones that
// import the same file and merge have one copy.
namespace worklog {

struct SkippedLine {
  std::uint64_t line = 0;
  std::string cause;
};

struct BeadsFile {
  struct Record {
    std::uint64_t line = 0;
    Json issue;
  };
  std::map<std::string, Record, std::less<>> records;  // By id. Of repeats, the most recently updated.
  std::vector<SkippedLine> skipped;
};

BeadsFile read_beads(LineReader reader);
BeadsFile read_beads(const std::string& path);

struct ImportPlan {
  std::string lines;  // The events that the log lacks.
  std::size_t imported = 0;
  std::size_t already_imported = 0;
  std::size_t tombstones = 0;
  std::vector<SkippedLine> skipped;
  std::map<std::string, std::size_t> remarks;  // What did not carry over exactly, and how often.
  bool is_all_refused = false;
};

// `own_key` is the key for forwarding, which is redacted like any credential.
ImportPlan plan_import(const BeadsFile& file, const State& state, const std::string& own_key = {});

std::string to_text(const ImportPlan& plan);

}  // namespace worklog
