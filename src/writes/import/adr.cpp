// Decision records: Nygard's, MADR, and MADR as log4brains writes it.
#include <unordered_map>

#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/writes/import/fields.hpp"
#include "src/writes/import/folder.hpp"
#include "src/writes/import/readers.hpp"

namespace worklog::imports {
namespace {

std::string_view adr_section(const std::string& heading) {
  if (is_any_of(heading, {"status"})) return "status";
  if (is_any_of(heading, {"date"})) return "date";
  if (is_any_of(heading, {"context", "contextandproblemstatement", "problem", "background"}))
    return "context";
  if (is_any_of(heading, {"decision", "decisions", "decisionoutcome", "proposal"})) return "decision";
  if (is_any_of(heading, {"consequences", "positiveconsequences"})) return "consequences";
  if (is_any_of(heading, {"consideredoptions", "optionsconsidered", "options", "alternatives",
                          "alternativesconsidered", "consideredalternatives"}))
    return "options";
  if (heading.starts_with("prosandcons")) return "pros and cons";
  return is_any_of(heading, {"moreinformation", "links", "references"}) ? "more" : "";
}

// "3. Title", "ADR-0003: Title" and "0003 Title", but not "3 ways to cache".
std::string_view without_number(std::string_view title) {
  const std::size_t digits = title.find_first_of("0123456789");
  const std::size_t end = title.find_first_not_of("0123456789", digits);
  if (end == std::string_view::npos || !is_any_of(bare(title.substr(0, digits)), {"", "adr", "decision"}))
    return title;
  std::string_view rest = title.substr(end);
  bool is_number = digits > 0 || title[0] == '0';
  for (const std::string_view mark : {"]", ".", ":", ")", " -", "-", " –", " —", " :"}) {
    if (!rest.starts_with(mark) || !rest.substr(mark.size()).starts_with(' ')) continue;
    rest.remove_prefix(mark.size());
    is_number = true;
  }
  return is_number && rest.starts_with(' ') && !trim(rest).empty() ? trim(rest) : title;
}

// Takes a line such as "- Status: accepted" or "**Date**: 2020-09-26" out of the text, and gives its value.
std::string take_field(std::string& text, std::string_view name) {
  std::string value;
  std::string kept;
  bool is_found = false;
  for_each_line(text, [&](std::string_view line, std::size_t /*start*/) {
    const std::size_t colon = line.substr(0, 30).find(':');
    if (is_found || colon == std::string_view::npos || bare(line.substr(0, colon)) != name) {
      kept.append(line).append("\n");
    } else {
      value = trim(replace_all(line.substr(colon + 1, line.find("<!--", colon) - colon - 1), "*", ""));
      is_found = true;
    }
  });
  text = trim(kept);
  return value;
}

// A list's outermost items, or the text's headings, each with the lines under it.
std::vector<std::string> items_in(std::string_view text) {
  const bool has_headings = text.starts_with('#') || contains(text, "\n#");
  std::vector<std::string> items;
  for_each_line(text, [&](std::string_view line, std::size_t /*start*/) {
    const std::size_t mark = line.find_first_not_of(has_headings ? "#" : "-*+0123456789.)");
    if (mark > 0 && mark != std::string_view::npos && line[mark] == ' ' && !is_ascii_digit(line[mark - 1])) {
      items.emplace_back(trim(line.substr(mark)));
    } else if (!items.empty() && !line.empty()) {
      items.back().append("\n").append(line);
    }
  });
  if (items.empty() && !text.empty()) items.emplace_back(text);
  return items;
}

// Its first line, without the addresses of its links.
std::string option_words(std::string_view option) {
  std::string words;
  for (std::string_view rest = first_line(option); !rest.empty();) {
    const std::size_t address = std::min(rest.find("]("), rest.size());
    words += bare(rest.substr(0, address));
    rest.remove_prefix(std::min(rest.find(')', address), rest.size()));
  }
  return words;
}

// MADR lists the chosen option among the others, in more or fewer words.
void remove_chosen(std::vector<std::string>& options, std::string_view decision) {
  constexpr std::string_view kOpening = "chosenoption";
  const std::string_view line = first_line(decision);
  std::string chosen = option_words(line.substr(0, line.find("because")));
  if (!chosen.starts_with(kOpening) || chosen.erase(0, kOpening.size()).empty()) return;
  const auto likeness = [&](const std::string& option) {
    const std::string words = option_words(option);
    const bool is_alike = words.starts_with(chosen) || chosen.starts_with(words);
    return is_alike ? std::min(words.size(), chosen.size()) + (words == chosen ? 1 : 0) : 0;
  };
  const auto best = std::ranges::max_element(options, {}, likeness);
  if (best != options.end() && likeness(*best) > 0) options.erase(best);
}

void apply_status(Record& record, std::string_view status) {
  std::string stated;
  for (const std::string_view line : split(status, '\n')) {
    const std::string words = bare(line);
    const bool is_replaced =
        words.starts_with("superseded") || words.starts_with("superceded") || words.starts_with("replacedby");
    const bool is_partly = contains(bare(line.substr(0, line.find('['))), "part");
    if ((is_replaced && !is_partly) || words.starts_with("deprecated") || words.starts_with("obsolete")) {
      record.ending = trim(line);
    } else if (words.starts_with("rejected")) {
      record.kind = Kind::dead_end;
      stated = trim(line);
    } else if (stated.empty() && !words.empty() && !words.starts_with("accepted") &&
               !words.starts_with("approved") && (is_replaced || line.data() == status.data())) {
      stated = trim(line);
    }
  }
  // What is only proposed must not read as settled.
  if (!stated.empty()) record.body = fmt::format("({}) {}", one_line(stated, 200), record.body);
}

Millis adr_date(std::string_view stated, std::string_view file_name) {
  if (std::ranges::any_of(stated, is_ascii_digit)) return date_in("date", stated, kUndated);
  const std::string digits = bare(file_name.substr(0, 10));
  if (digits.size() < 8 || !digits.starts_with("20")) return kUndated;
  return parse_date(fmt::format("{}-{}-{}", digits.substr(0, 4), digits.substr(4, 2), digits.substr(6, 2)))
      .value_or(kUndated);
}

}  // namespace

void add_decision(Store& store, const SourceFile& file, std::string id) {
  add_record(store, file.place(), [&](Record& record) {
    const Document document(file.text);
    auto sections = document.sections(adr_section);
    const auto field = [&](const char* name) {
      const std::string inline_value = take_field(sections[""], name);
      std::string stated = document.front().text(name);
      if (!stated.empty()) return stated;
      return inline_value.empty() ? sections[name] : inline_value;
    };
    const std::string status = field("status");
    const std::string_view stem = stem_of(file.name);
    if (status.empty() && !sections.contains("decision") &&
        std::ranges::none_of(stem.substr(0, 10), is_ascii_digit))
      throw Error("it has no number, status or decision");

    record.id = std::move(id);
    record.kind = Kind::decision;
    record.own_file = file.path;
    record.created = record.updated = adr_date(first_line(field("date")), stem);
    record.rank = first_number(stem);
    std::string title = document.front().text("title");
    if (title.empty()) title = document.title().empty() ? replace_all(stem, "-", " ") : document.title();
    record.title = without_number(title);
    record.alternatives = items_in(sections["options"]);
    remove_chosen(record.alternatives, sections["decision"]);
    record.consequences = sections["consequences"];
    add_paragraph(record.body, {}, sections["decision"]);
    add_paragraph(record.body, {}, sections[""]);
    add_paragraph(record.body, record.body.empty() ? "" : "Context", sections["context"]);
    add_paragraph(record.body, "Pros and cons", sections["pros and cons"]);
    add_paragraph(record.body, "More", sections["more"]);
    if (!record.body.empty()) apply_status(record, status);
  });
}

void resolve_successors(Store& store) {
  std::unordered_map<std::string, const Record*> by_name;
  std::unordered_map<int, const Record*> by_number;  // Null where several have it.
  for (const Record& record : store.records) {
    if (record.kind == Kind::none) continue;
    by_name.emplace(ascii_lower(stem_of(record.id)), &record);
    if (const auto [place, is_new] = by_number.emplace(record.rank, &record); !is_new)
      place->second = nullptr;
  }
  for (Record& record : store.records) {
    const std::string ending = ascii_lower(record.ending);
    if (!contains(ending, "by")) continue;
    const std::size_t link = ending.find("](");
    const std::string target =
        link == std::string::npos ? "" : ending.substr(link + 2, ending.find(')', link) - link - 2);
    const Record* successor = nullptr;
    if (const auto named = by_name.find(std::string(stem_of(target))); named != by_name.end()) {
      successor = named->second;
    } else if (const int number = first_number(ending.substr(ending.find("by")));
               number > 0 && target.empty()) {
      successor = by_number[number];
    }
    if (successor != nullptr && successor != &record) record.successor = successor->id;
  }
}

Store read_adr(const SourceFiles& files) {
  Store store;
  for (const SourceFile& file : files) {
    if (is_about_its_folder(file)) {
      ++store.left["a README, an index or a template"];
    } else {
      add_decision(store, file, std::string(without_extension(file.name)));
    }
  }
  resolve_successors(store);
  return store;
}

}  // namespace worklog::imports
