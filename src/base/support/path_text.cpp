#include "src/base/support/path_text.hpp"

#include <algorithm>
#include <charconv>

#include "src/base/support/text.hpp"

namespace worklog {
namespace {

bool is_file_url(std::string_view text) { return ascii_lower(text.substr(0, 6)) == "file:/"; }

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return decoded;
}

std::string from_file_url(std::string_view url) {
  std::string path = replace_all(percent_decoded(url.substr(5)), "\\", "/");
  if (ascii_lower(path).starts_with("//localhost/")) path.erase(2, 9);
  if (path.starts_with("///")) path.erase(0, 2);
  const std::size_t slashes = std::min(path.find_first_not_of('/'), path.size());
  return has_drive(std::string_view(path).substr(slashes)) ? path.substr(slashes) : path;
}

// Takes what `..` cannot climb out of off the front of the path.
std::string take_anchor(std::string_view& path) {
  if (has_drive(path)) {
    const char letter = is_ascii_lower(path[0]) ? static_cast<char>(path[0] - 'a' + 'A') : path[0];
    path.remove_prefix(2);
    return {letter, ':', '/'};
  }
  if (path.starts_with("//") && !path.starts_with("///")) return "//";
  return path.starts_with('/') ? "/" : "";
}

}  // namespace

bool has_drive(std::string_view path) {
  return path.size() >= 2 && is_ascii_letter(path[0]) && path[1] == ':' &&
         (path.size() == 2 || path[2] == '/');
}

bool is_from_home(std::string_view path) { return path == "~" || path.starts_with("~/"); }

bool is_url(std::string_view text) {
  const std::size_t colon = text.find("://");
  if (colon == std::string_view::npos || colon < 2 || !is_ascii_letter(text[0]) || is_file_url(text))
    return false;
  return std::ranges::all_of(text.substr(0, colon),
                             [](char c) { return is_ascii_alnum(c) || is_one_of(c, "+-."); });
}

bool is_absolute(std::string_view path) { return path.starts_with('/') || has_drive(path); }

bool is_in_repository(std::string_view folded) {
  return !is_url(folded) && !is_absolute(folded) && !is_from_home(folded) && folded != ".." &&
         !folded.starts_with("../");
}

std::string normalize_path(std::string_view path) {
  std::string slashed = replace_all(path, "\\", "/");
  if (is_file_url(slashed)) slashed = from_file_url(slashed);
  std::string_view rest = slashed;
  const std::string anchor = take_anchor(rest);
  std::vector<std::string_view> steps;
  for (const std::string_view step : split(rest, '/')) {
    const bool can_climb =
        !steps.empty() && steps.back() != ".." && (steps.size() > 1 || steps[0] != "~" || !anchor.empty());
    if (step == ".." && can_climb) {
      steps.pop_back();
    } else if (step != "." && (step != ".." || anchor.empty())) {
      steps.push_back(step);
    }
  }
  if (steps.empty()) return anchor.empty() ? "." : anchor;
  const std::string joined = join(steps, "/");
  // Windows' prefix for long paths.
  if (anchor == "//" && joined.starts_with("?/") && has_drive(joined.substr(2)))
    return normalize_path(joined.substr(2));
  // A folder called "c:" or "file:" must not turn into a drive or a URL.
  return (anchor.empty() && (has_drive(joined) || is_file_url(joined)) ? "./" : anchor) + joined;
}

}  // namespace worklog
