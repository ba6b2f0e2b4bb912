// The output of `gh issue list --json`. Strangers write issues, so these become tasks and notes, never rules.
#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/fields.hpp"
#include "src/writes/import/readers.hpp"

namespace worklog::imports {
namespace {

// "owner/name#7", or "#7" where no address tells the repository.
std::string issue_id(const Json& issue, std::string_view repository) {
  const std::vector<std::string_view> steps = split(issue["url"].text(), '/');
  const std::size_t count = steps.size();
  if (count >= 6) {
    return fmt::format("{}/{}#{}", ascii_lower(steps[count - 4]), ascii_lower(steps[count - 3]),
                       steps.back());
  }
  const std::string number = scalar_text(issue["number"]);
  return number.empty() ? "" : fmt::format("{}#{}", repository, number);
}

std::string name_in(const Json& value, std::string_view key) {
  return std::string((value.is_object() ? value[key] : value).text());
}

// GitHub keeps what was typed in a browser with CRLF.
std::string body_of(const Json& item) {
  return std::string(trim(replace_all(item["body"].text(), "\r\n", "\n")));
}

const Json::Array& nodes_of(const Json& list) { return (list.is_object() ? list["nodes"] : list).items(); }

void fill_issue(Record& record, const Json& issue) {
  record.id = issue_id(issue, {});
  if (record.id.empty()) throw Error("it has neither `number` nor `url`");
  record.title = trim(issue["title"].text());
  record.body = body_of(issue);
  record.author = name_in(issue["author"], "login");
  record.created = date_of(issue, {"createdAt", "updatedAt"}, kUndated);
  record.status_at = record.updated = date_of(issue, {"updatedAt"}, record.created);
  record.rank = first_number(record.id.substr(record.id.rfind('#')));
  if (issue.has("state")) set_status(record, issue["state"].text());
  if (record.status == Status::done) {
    // An issue that was never closed has the year 1 here.
    if (const Millis closed = date_of(issue, {"closedAt"}, kUndated); closed > kUndated)
      record.status_at = closed;
    const std::string reason = bare(issue["stateReason"].text());
    if (reason == "notplanned" || reason == "duplicate") {
      record.status = Status::dropped;
      record.summary = reason == "duplicate" ? "Closed as a duplicate." : "Closed as not planned.";
    }
  }
  for (const Json& label : nodes_of(issue["labels"])) record.labels.push_back(name_in(label, "name"));
  if (issue["url"].text().starts_with("http")) record.files.emplace_back(issue["url"].text());
  const std::string repository = record.id.substr(0, record.id.rfind('#'));
  for (const Json& other : nodes_of(issue["blockedBy"])) record.needs.push_back(issue_id(other, repository));
  if (issue.has("parent")) record.parents.push_back(issue_id(issue["parent"], repository));
  for (const Json& comment : nodes_of(issue["comments"])) {
    if (comment["isMinimized"].is_true()) {
      record.remarks.emplace_back("hidden comments were left out");
      continue;
    }
    const Millis at = date_of(comment, {"createdAt"}, record.created);
    record.notes.push_back({.name = fmt::format("comment:{}", at),
                            .at = at,
                            .author = name_in(comment["author"], "login"),
                            .text = body_of(comment)});
  }
}

}  // namespace

Store read_github(const SourceFiles& files) {
  Store store;
  for (const SourceFile& file : files) {
    Json issues = parse_whole(file);
    if (issues.has("number")) issues = Json::array({issues});  // As `gh issue view` prints one.
    if (!issues.is_array())
      throw Error("{} is not a JSON array, as `gh issue list --json` prints", one_line(file.place()));
    for (std::size_t position = 0; const Json& issue : issues.items()) {
      const std::string number = scalar_text(issue["number"]);
      ++position;
      add_record(store, number.empty() ? fmt::format("item {}", position) : "issue " + number,
                 [&](Record& record) { fill_issue(record, issue); });
    }
  }
  return store;
}

}  // namespace worklog::imports
