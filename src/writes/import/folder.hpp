#pragma once

#include <string>
#include <string_view>

#include "src/writes/import/record.hpp"

// From the disk to a reader's files.
namespace worklog::imports {

// For a Markdown file, and a JSON file. Both are read whole.
inline constexpr std::size_t kDocumentBytes = std::size_t{16} << 20;
inline constexpr std::size_t kListBytes = std::size_t{256} << 20;

enum class Form : std::uint8_t { folder, list, lines, history };

struct Loaded {
  SourceFiles files;
  std::vector<Fault> faults;
};

// Adds one file, or the Markdown in and below a folder. No symbolic link is followed out of that folder.
void load(Loaded& loaded, const std::string& path, const std::string& root, Form form);
SourceFile standard_input(Form form);
SourceFile named_file(std::string name, std::string text);

std::string_view without_extension(std::string_view path);
// The same, of its last step.
std::string_view stem_of(std::string_view path);
// A README, an index or a template.
bool is_about_its_folder(const SourceFile& file);

}  // namespace worklog::imports
