#include "src/writes/arguments/arguments.hpp"

#include "src/writes/redact/redact.hpp"
#include "tests/unit/scratch.hpp"

namespace worklog::testing {
namespace {

// The decoded arguments, or the refusal.
std::string decoded(Tool tool, const Json& arguments) {
  try {
    return decode_arguments(spec_of(tool), arguments).dump();
  } catch (const Error& error) {
    return error.what();
  }
}

std::string note_with(const std::string& body) {
  return decoded(Tool::log_entry, Json::object({{"kind", "note"}, {"body", body}}));
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

}  // namespace

TEST_CASE("the table of tools is in the order of the enum") {
  for (std::size_t index = 0; index < static_cast<std::size_t>(Tool::unknown); ++index) {
    CHECK(tool_named(spec_of(static_cast<Tool>(index)).name) == static_cast<Tool>(index));
  }
}

TEST_CASE("arguments are forgiven where the meaning is certain") {
  CHECK(decoded(Tool::update_progress,
                json(R"({"status":"In Progress","taskId":"t-1","summary":"","wait_for_previous":true})")) ==
        R"({"task":"t-1","status":"doing"})");
  CHECK(
      decoded(
          Tool::create_task,
          json(
              R"({"title":"T","status":"COMPLETED","labels":"db","needs":"[\"t-1\"]","body":null,"files":"[id]/a.ts"})")) ==
      R"({"title":"T","status":"done","labels":["db"],"needs":["t-1"],"files":["[id]/a.ts"]})");
  CHECK(decoded(Tool::search, json(R"({"query":"q","all_repos":"true","limit":"5","kinds":"Dead-End"})")) ==
        R"({"query":"q","kinds":["dead_end"],"limit":5,"allRepos":true})");
  CHECK(
      decoded(Tool::edit_task, json(R"({"task_id":"t-1","title":"","body":"","labels":"","needs":null})")) ==
      R"({"task":"t-1","body":"","labels":[]})");
}

TEST_CASE("any other argument is refused by name, with what it takes") {
  CHECK(decoded(Tool::create_task, json("{}")) ==
        "create_task needs `title`, which takes text of up to 500 characters");
  CHECK(decoded(Tool::create_task, json(R"({"title":"T","priority":"urgent"})")) ==
        R"(`priority` takes one of: high, normal, low; got "urgent")");
  CHECK(decoded(Tool::retract, json(R"({"sessionId":"x"})")) ==
        "retract has no argument `sessionId`; it takes entry, reason");
  CHECK(decoded(Tool::get_context, json(R"({"maxBytes":999})")) ==
        "`maxBytes` takes a whole number from 1000 to 40000; got 999");
  CHECK(decoded(Tool::get_task, json(R"({"task":"a","task_id":"b"})")) ==
        "`task` was given twice, with different values");
  CHECK(decoded(Tool::list_tasks, json(R"({"limit":1.5})")).starts_with("`limit` takes"));
  CHECK(note_with("\xFF") == "`body` is not valid UTF-8");
}

TEST_CASE("limits hold exactly") {
  CHECK(decoded(Tool::create_task, Json::object({{"title", repeated("😀", 500)}})).starts_with('{'));
  CHECK(decoded(Tool::create_task, Json::object({{"title", repeated("😀", 501)}})) ==
        "`title` has 501 characters; the limit is 500");
  CHECK(note_with(std::string(100'000, 'x')).starts_with('{'));
  CHECK(note_with(std::string(100'001, 'x')).starts_with("`body` has 100001 bytes"));
  CHECK(decoded(Tool::create_task, Json::object({{"title", "T"}, {"labels", Json::Array(200, "x")}}))
            .starts_with('{'));
  CHECK(decoded(Tool::create_task, Json::object({{"title", "T"}, {"labels", Json::Array(201, "x")}}))
            .starts_with("`labels` has 201"));
  CHECK(parse_json(repeated("[", 64) + "1" + repeated("]", 64)).problem.empty());
  CHECK_FALSE(parse_json(repeated("[", 65) + "1" + repeated("]", 65)).problem.empty());
}

TEST_CASE("leaked tool-call markup is refused, and prose about tags is not") {
  for (const char* body :
       {"Done.</body>\n<parameter name=\"task\">t-7k3f9qx2", "Done.</body><task>t-7k3f9qx2</task>\n</invoke>",
        "Done.</parameter>\n<parameter name=\"task\">t-7k3f9qx2</parameter>\n"}) {
    CHECK(contains(note_with(body), "send the call again, with `task`"));
  }
  for (const char* body :
       {"The model wrote </parameter><parameter name=\"task\"> into its text, so we escape it.",
        "The page needs <title>Shop</title>", "It ends in `<parameter name=\"task\">`"}) {
    CHECK(note_with(body).starts_with('{'));
  }
}

TEST_CASE("credentials are redacted") {
  // In pieces, so that scanners do not take this file for a leak.
  const std::string noise = repeated("a1B2", 10);
  for (const char* shape :
       {"ghp_*", "github_pat_*_*", "glpat-*", "AKIA*", "AIza*", "sk-*", "sk-ant-api03-*", "xoxb-123-*",
        "npm_*", "hf_*", "~BEGIN RSA PRIVATE KEY~\n*\n~END RSA PRIVATE KEY~", "~BEGIN PRIVATE KEY~\n*\n*",
        "our-own-key"}) {
    const std::string secret = replace_all(replace_all(shape, "*", noise), "~", "-----");
    Redactor redactor("our-own-key");
    CHECK(redactor.clean_text("Used " + secret + ". Next") == "Used [redacted]. Next");
    CHECK(redactor.count() == 1);
  }
  CHECK(Redactor().clean_text("postgres://ada:p@ss@db:5432/x") == "postgres://ada:[redacted]@db:5432/x");
  CHECK(Redactor().clean_text("AWS_SECRET_ACCESS_KEY=" + noise) == "AWS_SECRET_ACCESS_KEY=[redacted]");
  CHECK(Redactor().clean_text("Authorization: Bearer " + noise) == "Authorization: Bearer [redacted]");
}

TEST_CASE("ordinary words, slugs and addresses are not redacted") {
  for (const char* text :
       {"mid-task-while-still-running-the-long-suite", "sk-learn-pipeline-for-the-2nd-release",
        "http://localhost:8080/@ada", "ssh://git@host:22/repo", "https://ada:${PASSWORD}@host",
        "npm_config_registry_with_a_long_name_of_many_parts",
        "It starts with -----BEGIN PRIVATE KEY----- as usual",
        "commit 3f9a1c27be043f9a1c27be043f9a1c27be043f9a"}) {
    CHECK(Redactor().clean_text(text) == text);
  }
}

}  // namespace worklog::testing
