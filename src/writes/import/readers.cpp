#include "src/writes/import/readers.hpp"

#include "src/base/json/parse.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"

namespace worklog::imports {

void add_record(Store& store, const std::string& place, const std::function<void(Record&)>& fill) {
  Record record{.place = place};
  try {
    fill(record);
    if (record.id.empty()) throw Error("it has no id");
    if (record.id.size() > 1000) throw Error("its id is longer than the limit of 1,000 bytes");
    if (trim(record.kind == Kind::none ? record.title : record.body).empty())
      throw Error("it has no {}", record.kind == Kind::none ? "title" : "text");
    store.records.push_back(std::move(record));
  } catch (const Error& error) {
    store.faults.push_back({.place = place, .cause = error.what()});
  }
}

Json parse_whole(const SourceFile& file) {
  ParsedJson parsed = parse_json(trim(file.text));
  if (!parsed.problem.empty()) throw Error("{} is {}", one_line(file.place()), parsed.problem);
  return std::move(parsed.value);
}

}  // namespace worklog::imports
