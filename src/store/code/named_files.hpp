#pragma once

#include <string>
#include <vector>

#include "src/store/code/paths.hpp"

namespace worklog {

inline constexpr std::size_t kMostNamedFiles = 10;

// Up to ten existing files that the texts name, folded, leaving out those already `linked`. Only files of the
// repository, and Markdown under the home folder, where agents keep their plans.
std::vector<std::string> named_files(const std::vector<std::string>& texts,
                                     const std::vector<std::string>& linked, Paths& paths,
                                     const std::string& working_folder);

struct NamedFile {
  std::string_view word;  // As the text has it.
  std::string path;       // Folded; empty if the word is no file's path from the root or the working folder.
  std::string_view ending;  // What may name code within it, such as ":12" or "#parse".
};

// The same with each mention's ending, and with the words that may be the short name of a file elsewhere.
std::vector<NamedFile> file_mentions(const std::vector<std::string>& texts,
                                     const std::vector<std::string>& linked, Paths& paths,
                                     const std::string& working_folder);

}  // namespace worklog
