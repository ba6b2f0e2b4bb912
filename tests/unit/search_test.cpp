#include "tests/unit/scratch.hpp"

namespace worklog::testing {
namespace {

// The marked words of the snippet, or "no match".
std::string marks(std::string_view languages, std::string_view query, std::string_view text) {
  Analyzer analyzer(languages);
  const Query parsed = parse_query(analyzer, query);
  for (const Phrase& phrase : parsed.phrases) {
    if (!has_phrase(analyzer, text, phrase)) return "no match";
  }
  const std::string snippet = snippet_of(analyzer, text, parsed);
  std::vector<std::string> words;
  for (std::size_t open = snippet.find("**"); open != std::string::npos;
       open = snippet.find("**", open + words.back().size() + 4)) {
    words.push_back(snippet.substr(open + 2, snippet.find("**", open + 2) - open - 2));
  }
  return words.empty() ? "no match" : join(words, "|");
}

std::vector<std::string> hits(Scratch& scratch, std::string_view query) {
  return column(scratch.read(Tool::search, Json::object({{"query", query}}))["hits"], "title");
}

}  // namespace

TEST_CASE("words match by stem, case and accent, and a snippet marks only them") {
  CHECK(marks("", "cached response of a gateway", "Caching the **responses** of the gateway") ==
        "Caching|responses|gateway");
  CHECK(marks("", "CAFE strasse", "The café on the Straße") == "café|Straße");
  CHECK(marks("", "db", "Feedback from the sandbox") == "no match");
  CHECK(marks("english,turkish", "istanbul kitap", "İSTANBUL'da kitapları yedekledik") ==
        "İSTANBUL|kitapları");
  CHECK(marks("", "接続", "データベースの接続が切れる。続く") == "接続");
  CHECK(marks("", "猫", "我的猫很好") == "猫");
  CHECK(marks("", "needle", std::string(300, 'x') + " a needle " + std::string(300, 'y')) == "needle");
}

TEST_CASE("a word is found inside a sentence of a script without spaces") {
  CHECK(marks("", "ข้อมูล", "การแคชข้อมูลทำให้ระบบล่ม") == "ข้อมูล");
  CHECK(marks("", "ล่ม", "การแคชข้อมูลทำให้ระบบล่ม") == "ล่ม");
  CHECK(marks("", "ข้อความ", "การแคชข้อมูลทำให้ระบบล่ม") == "no match");
  CHECK(marks("", "ຂໍ້ມູນ", "ຖານຂໍ້ມູນຊ້າຫຼາຍ") == "ຂໍ້ມູນ");
  CHECK(marks("", "ទិន្នន័យ", "មូលដ្ឋានទិន្នន័យយឺត") == "ទិន្នន័យ");
  CHECK(marks("", "စနစ်", "ဒီစနစ်ကနှေးတယ်") == "စနစ်");
  CHECK(marks("", "redis", "แคชRedisล่ม") == "Redis");
}

TEST_CASE("C, C++ and C# are three words") {
  const std::string_view text = "In C/C++20, C#, F# and 用C++写; see a.c#parse and count++";
  CHECK(marks("", "c++", text) == "C++|C++");
  CHECK(marks("", "C#", text) == "C#");
  CHECK(marks("", "count parse", text) == "parse|count");
  CHECK(marks("", "C", "C++ or C#") == "no match");
}

TEST_CASE("identifiers and paths match whole and by their parts") {
  CHECK(marks("", "header", "Crash in parseHTTPHeader") == "Header");
  CHECK(marks("", "parse_http_header", "Crash in parseHTTPHeader") == "parseHTTPHeader");
  CHECK(marks("", "github", "On GitHub") == "GitHub");
  CHECK(marks("", "url", "Bad URLs") == "URLs");
  CHECK(marks("", "http_reader.cpp", R"(See src\http_reader.cpp.)") == "http_reader.cpp");
}

TEST_CASE("a quoted phrase is required, in its order") {
  CHECK(marks("", R"("stale prices")", "It caused stale prices.") == "stale|prices");
  CHECK(marks("", R"("prices stale")", "It caused stale prices.") == "no match");
  CHECK(marks("", "“stale prices” caused", "It caused stale, odd prices.") == "no match");
  CHECK(marks("", R"("fixed in-place edits")", "We fixed in-place edits") == "fixed|in-place|edits");
  CHECK(marks("", R"("github actions")", "On GitHub Actions") == "GitHub|Actions");
  CHECK(marks("", R"("接続が切")", "接続は切れる") == "no match");
}

TEST_CASE("search follows edits and retractions, and ranks the closer match first") {
  Scratch scratch;
  const std::string task = scratch.task("Tune the flywheel");
  scratch.entry("note", "The flywheel is one of the many parts that we looked at during a long afternoon");
  CHECK(hits(scratch, "why is the flywheel tuned?").at(0) == "Tune the flywheel");
  scratch.call(Tool::edit_task, Json::object({{"task", task}, {"title", "Oil the gears"}}));
  CHECK(hits(scratch, "tune").empty());
  const std::string entry = scratch.entry("dead_end", "Gears slipped");
  CHECK(hits(scratch, "gear").size() == 2);
  scratch.call(Tool::retract, Json::object({{"entry", entry}, {"reason", "wrong"}}));
  CHECK(hits(scratch, "gear") == std::vector<std::string>{"Oil the gears"});
}

TEST_CASE("a query of stop words and an unknown language are named") {
  Scratch scratch;
  CHECK(contains(scratch.attempt(Tool::search, json(R"({"query":"of the ?"})")).text, "only stop words"));
  CHECK_THROWS_WITH(Analyzer("english,klingon"), doctest::Contains("unknown language \"klingon\""));
}

TEST_CASE("focus brings up an old dead end that newer ones crowd out") {
  Scratch scratch;
  scratch.restart(std::make_shared<UnsyncedDisk>());
  scratch.entry("dead_end", "Retrying webhooks in the handler doubled the charges.");
  for (int count = 0; count < 20; ++count) {
    scratch.now += kDay;
    scratch.entry("dead_end", fmt::format("Layout {} broke again.", count));
  }
  CHECK_FALSE(contains(scratch.call(Tool::get_context), "doubled"));
  CHECK(
      contains(scratch.call(Tool::get_context, json(R"({"focus":"make webhook retries safe"})")), "doubled"));
}

TEST_CASE("a plan that repeats a dead end is told so, and others are not") {
  Scratch scratch;
  const std::string dead_end =
      scratch.entry("dead_end", "Caching gateway responses in Redis served stale prices after every deploy.");
  const auto warns = [&](std::string_view title) {
    return contains(scratch.call(Tool::create_task, Json::object({{"title", title}})), dead_end);
  };
  CHECK(warns("Cache the gateway responses in Redis"));
  CHECK(warns("Add a Redis cache for gateway responses to cut latency"));
  CHECK_FALSE(warns("Upgrade Redis"));
  CHECK_FALSE(warns("Show prices in the user's currency after sign-in"));
  CHECK(contains(scratch.call(Tool::record_decision,
                              json(R"({"title":"Speed","decision":"We cache gateway responses in Redis."})")),
                 dead_end));
  scratch.call(Tool::retract, Json::object({{"entry", dead_end}, {"reason", "It was a clock."}}));
  CHECK_FALSE(warns("Cache the gateway responses in Redis"));
}

}  // namespace worklog::testing
