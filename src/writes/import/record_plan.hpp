#pragma once

#include <unordered_map>

#include "src/writes/import/plan.hpp"

// The part of planning that concerns one record.
namespace worklog::imports {

// These two are the first release's for beads, and must never change.
std::string event_id(std::string_view source, std::string_view name);
std::string task_id_of(std::string_view source);

// What another worktree has imported is not imported here.
EventRef find_here(const State& state, std::string_view id);

// What all the records of one import share.
struct Batch {
  std::string_view name;
  EventLog& log;
  const std::string& own_key;
  std::map<std::string, Record> records;
  std::unordered_map<std::string, std::string> predecessors;  // By successor: the one that its line names.

  std::string source_of(std::string_view id) const { return fmt::format("{}:{}", name, id); }
};

// Adds the events that the log lacks, and accounts for the record. Throws if it is not fit to import.
void plan_record(const Batch& batch, const Record& record, Plan& plan);

}  // namespace worklog::imports
