#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace worklog::platform {

// Another program, started from an argument list and never through a shell. Its standard error is dropped.
class Child {
 public:
  // `input` must fit a pipe's buffer, which is 4 KB at the least. Throws if the program cannot start.
  explicit Child(const std::vector<std::string>& arguments, std::string_view input = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  // Ends it, if nobody has waited for it.
  ~Child() {
    kill();
    wait();
  }

  // Zero at the end of its output.
  std::size_t read(char* buffer, std::size_t capacity) const;

  // Whether read() would return at once, within that many milliseconds.
  bool speaks_within(int patience) const;
  void kill() const;

  // Stops reading and returns the exit status.
  int wait() noexcept;

 private:
  std::intptr_t process_ = 0;
  std::intptr_t output_ = 0;
  int status_ = -1;
};

// No later child gets this variable.
void withhold_from_children(const char* name);

}  // namespace worklog::platform
