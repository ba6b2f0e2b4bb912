#include "src/reads/recall/wording.hpp"

#include <algorithm>
#include <utility>

#include "src/reads/recall/error_lines.hpp"

namespace worklog {
namespace {

constexpr std::size_t kOpeningBytes = 160;
constexpr std::size_t kShortestHash = 7;

bool is_number_or_hash(std::string_view word) {
  const auto is_hex = [](char c) { return is_ascii_digit(c) || (c >= 'a' && c <= 'f'); };
  return is_ascii_digit(word.front()) || (word.size() >= kShortestHash && std::ranges::all_of(word, is_hex) &&
                                          std::ranges::any_of(word, is_ascii_digit));
}

// A run of the characters that names and paths are made of.
struct Name {
  std::size_t end = 0;
  std::size_t last_step = 0;  // Where its folders end.
  bool is_quoted = false;
  bool is_url = false;
};

constexpr auto kIsInName = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    const auto c = static_cast<char>(byte);
    table[byte] = is_ascii_alnum(c) || !is_ascii(c) || is_one_of(c, "_./\\:@~-");
  }
  return table;
}();

Name name_around(std::string_view line, std::size_t at) {
  const auto is_in_name = [&](std::size_t place) {
    return kIsInName[static_cast<unsigned char>(line[place])];
  };
  const auto is_quote = [&](std::size_t place) {
    return line[place] == '\'' || line[place] == '"' || line[place] == '`';
  };
  Name name{.end = at + 1};
  for (; name.end < line.size() && is_in_name(name.end); ++name.end) {
    if (line[name.end] != '/' && line[name.end] != '\\') continue;
    name.last_step = name.end;
    name.is_url |= line[name.end - 1] == ':' && line.substr(at).starts_with("http");
  }
  if (name.is_url) name.end = std::min(line.find_first_of(" \t", name.end), line.size());
  while (at > 0 && is_in_name(at - 1)) --at;
  name.is_quoted = at > 0 && is_quote(at - 1) && name.end < line.size() && is_quote(name.end);
  return name;
}

void add_line(Analyzer& analyzer, std::string_view line, bool is_title, std::vector<Word>& words) {
  const std::size_t first = words.size();
  const std::size_t label = error_label(line).begin;
  bool is_labelled = false;
  Name name;
  analyzer.for_each_token(line, [&](const Token& token, std::size_t offset) {
    const std::size_t begin = offset + token.begin;
    if (begin >= name.end) name = name_around(line, begin);
    if (token.kind == TokenKind::compound || name.is_url ||
        is_number_or_hash(line.substr(begin, token.end - token.begin))) {
      return;
    }
    bool is_aside =
        begin < name.last_step || token.kind == TokenKind::part || token.kind == TokenKind::ideograph_pair;
    // A word has further terms where several languages are searched.
    for (const Term term : analyzer.terms_of(token)) {
      const bool opens_error = !is_aside && begin >= label && !std::exchange(is_labelled, true);
      words.push_back(
          {term & ((1U << 27) - 1), is_aside, name.is_quoted, words.size() == first, is_title, opens_error});
      is_aside = true;
    }
  });
}

}  // namespace

void add_words(Analyzer& analyzer, std::string_view text, bool is_title, std::vector<Word>& words) {
  std::string plain;
  if (contains(text, "\x1b") || contains(text, "\xE2\x80")) text = plain = plain_text(text);
  for (const std::string_view line : split(text, '\n')) add_line(analyzer, line, is_title, words);
}

std::string_view opening_of(std::string_view text) {
  const std::string_view line = first_line(text);
  const std::string_view sentence = line.substr(0, line.find(". "));
  const std::string_view opening = first_bytes(sentence, kOpeningBytes);
  return opening.size() == sentence.size() ? opening : opening.substr(0, opening.rfind(' '));
}

}  // namespace worklog
