#include "src/writes/import/folder.hpp"

#include <memory>

#include "src/base/platform/filesystem.hpp"
#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"
#include "src/base/support/quote.hpp"
#include "src/base/support/text.hpp"
#include "src/store/code/paths.hpp"
#include "src/writes/import/fields.hpp"

namespace worklog::imports {
namespace {

void load_below(Loaded& loaded, const std::string& top, const std::string& below, const std::string& root) {
  for (const std::string& step : platform::names_in(fmt::format("{}/{}", top, below))) {
    const std::string name = below + step;
    const std::string path = fmt::format("{}/{}", top, name);
    const bool is_folder = platform::is_folder(path);
    if (step.starts_with('.') || (!is_folder && without_extension(step) == step)) continue;
    const std::string from_root = path_below(root, path).value_or("");
    try {
      const bool is_link = platform::is_symbolic_link(path);
      if (is_link && !path_below(top, platform::real_path(path).value_or("")))
        throw Error("it is a symbolic link that leads out of the folder");
      if (is_folder) {
        if (!is_link) load_below(loaded, top, name + "/", root);
        continue;
      }
      if (!platform::is_file(path)) throw Error("it is not a regular file");
      SourceFile file = named_file(name, platform::read_file(path, kDocumentBytes).value_or(""));
      file.path = from_root;
      file.was_named = false;
      loaded.files.push_back(std::move(file));
    } catch (const Error& error) {
      loaded.faults.push_back(
          {.place = from_root.empty() ? name : from_root, .cause = one_line(error.what(), 300)});
    }
  }
}

}  // namespace

SourceFile named_file(std::string name, std::string text) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return {.name = std::move(name), .text = std::move(text), .was_named = true};
}

SourceFile standard_input(Form form) {
  if (form == Form::lines) return {.name = "the input", .stream = platform::read_input};
  std::string input;
  std::string piece(std::size_t{1} << 16, '\0');
  while (const std::size_t count = platform::read_input(piece.data(), piece.size())) {
    if (input.append(piece, 0, count).size() > kListBytes)
      throw Error("the input is longer than the limit of 256 MB");
  }
  return named_file("the input", std::move(input));
}

void load(Loaded& loaded, const std::string& path, const std::string& root, Form form) {
  const auto real = platform::real_path(path);
  if (!real) throw Error("there is no file or folder {}", in_quotes(path, 300));
  if (platform::is_folder(*real)) return load_below(loaded, *real, {}, root);
  const std::size_t most_bytes = form == Form::list ? kListBytes : kDocumentBytes;
  SourceFile file =
      named_file(real->substr(real->rfind('/') + 1),
                 form == Form::lines ? "" : platform::read_file(*real, most_bytes).value_or(""));
  file.path = path_below(root, *real).value_or("");
  if (form == Form::lines) {
    file.stream = [opened = std::make_shared<platform::File>(*real, platform::File::Mode::read),
                   offset = std::uint64_t{0}](char* buffer, std::size_t capacity) mutable {
      const std::size_t count = opened->read_at(offset, buffer, capacity);
      offset += count;
      return count;
    };
  }
  loaded.files.push_back(std::move(file));
}

std::string_view without_extension(std::string_view path) {
  const std::size_t dot = std::min(path.rfind('.'), path.size());
  return is_any_of(ascii_lower(path.substr(dot)), {".md", ".markdown", ".mdx"}) ? path.substr(0, dot) : path;
}

std::string_view stem_of(std::string_view path) {
  return without_extension(path.substr(path.rfind('/') + 1));
}

bool is_about_its_folder(const SourceFile& file) {
  std::string name = bare(stem_of(file.name));
  std::erase_if(name, is_ascii_digit);
  return !file.was_named && (is_any_of(name, {"readme", "index", "toc", "template", "adrtemplate",
                                              "xxxxtemplate", "nnnntemplate"}) ||
                             (first_number(stem_of(file.name)) == 0 && contains(name, "template")));
}

}  // namespace worklog::imports
