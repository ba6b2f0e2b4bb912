#pragma once

#include <map>
#include <string>
#include <vector>

#include "schema/event.hpp"
#include "src/base/support/line_reader.hpp"

// What a reader makes of its source. A reader knows one format and nothing of the log: ids, repeats, later
// versions, limits and redaction are the planner's, and the same for all.
namespace worklog::imports {

// Taking the present for a missing date would make clones disagree.
inline constexpr Millis kUndated = 0;

struct TaskNote {
  std::string name;  // With the text, it makes the note's id.
  Millis at = kUndated;
  std::string author;
  std::string title;
  std::string text;
};

// A task, or an entry.
struct Record {
  std::string id;          // The source's own.
  std::string place;       // Where to find it there, for messages: "line 9", or a file.
  Kind kind = Kind::none;  // `none` for a task.
  std::string title;
  std::string body;
  std::string author;
  Millis created = kUndated;
  Millis updated = kUndated;
  int rank = 0;                      // Orders records of one date.
  std::string own_file;              // The file of the repository that it was read from, if it links that.
  std::string commit;                // The commit that left the code as the record knew it.
  std::vector<std::string> files;    // From the root, or URLs.
  std::vector<std::string> remarks;  // What did not carry over exactly. Each completes "3 …".

  Status status = Status::none;  // `none` where the source does not say.
  Millis status_at = kUndated;
  std::string summary;
  Priority priority = Priority::none;
  std::vector<std::string> labels;
  std::vector<std::string> needs;  // These two by the source's ids.
  std::vector<std::string> parents;
  std::vector<TaskNote> notes;

  std::vector<std::string> alternatives;
  std::string consequences;
  std::string ending;     // Why the entry is no longer in force, if it is not.
  std::string successor;  // The record that took its place.
};

// A record that is unfit to import.
struct Fault {
  std::string place;
  std::string cause;
};

// A record that an earlier version of the source may have given, and that no longer holds.
struct Withdrawal {
  std::string id;
  Millis at = kUndated;
  std::string reason;
};

struct Store {
  std::vector<Record> records;
  std::vector<Fault> faults;
  std::map<std::string, std::size_t> left;  // Records that are left by design, counted by reason.
  std::vector<Withdrawal> withdrawals;
};

struct SourceFile {
  std::string name;           // Below the folder that was read.
  std::string path;           // From the repository's root; empty if it lies outside.
  std::string text;           // With no byte-order mark.
  bool was_named = false;     // PATH was this very file.
  LineReader::Source stream;  // In place of `text`, for a source that is read line by line.

  const std::string& place() const { return path.empty() ? name : path; }
};
using SourceFiles = std::vector<SourceFile>;

}  // namespace worklog::imports
