#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace worklog::imports {

// What a commit's message says that it reverts.
struct RevertMessage {
  std::vector<std::string> commits;  // From "This reverts commit ID", perhaps abbreviated.
  std::string pull_request;          // The number in GitHub's "Reverts OWNER/NAME#N".
  std::string subject;               // The innermost of Revert "Revert "SUBJECT"".
  int depth = 0;                     // How often that was reverted: an even number applies it again.
  std::string reason;                // All else that a person wrote.

  bool is_revert() const { return !commits.empty() || !pull_request.empty() || depth > 0; }
};

// A quick look, which most messages fail.
bool may_be_revert(std::string_view message);
RevertMessage read_revert_message(std::string_view message);

// A message's own words: its subject, or for a pull request's merge, the title below that.
std::string_view title_of(std::string_view message);
// The rest, less trailers such as Signed-off-by.
std::string description_of(std::string_view message);
// Empty unless the subject is that of a pull request's merge or squash.
std::string_view pull_request_of(std::string_view subject);
// Less the " (#12)" that a squash adds.
std::string_view without_pull_request(std::string_view subject);

}  // namespace worklog::imports
