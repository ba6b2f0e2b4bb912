#pragma once

#include <functional>

#include "src/base/json/json.hpp"
#include "src/store/git/git.hpp"
#include "src/writes/import/document.hpp"
#include "src/writes/import/record.hpp"

// One reader for each source; docs/import.md says what each makes of it. Those of files do no I/O. A reader
// throws only if the whole of its input is unreadable.
namespace worklog::imports {

Store read_adr(const SourceFiles& files);
Store read_backlog(const SourceFiles& files);
Store read_beads(const SourceFiles& files);
Store read_claude_memory(const SourceFiles& files);
Store read_github(const SourceFiles& files);
Store read_taskmaster(const SourceFiles& files);
Store read_reverts(Git& git);

// Adds the record that `fill` completes, or, if that throws, a fault.
void add_record(Store& store, const std::string& place, const std::function<void(Record&)>& fill);

// Backlog.md keeps decision records too.
void add_decision(Store& store, const SourceFile& file, std::string id);
void resolve_successors(Store& store);

// The one JSON value of a file. Throws if it has none.
Json parse_whole(const SourceFile& file);

}  // namespace worklog::imports
