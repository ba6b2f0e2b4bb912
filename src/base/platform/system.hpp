#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "schema/time.hpp"

// The process's surroundings: arguments, environment, standard streams, clocks.
namespace worklog::platform {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif
inline constexpr std::string_view kProgramSuffix = kIsWindows ? ".exe" : "";

// Makes the standard streams binary and a failed write an error. Returns the arguments after the program's
// name.
std::vector<std::string> start_process(int argc, char** argv);

// Empty if unset.
std::string environment(const char* name);
std::string home_folder();
// Where per-user state lives unless WORKLOG_HOME says otherwise.
std::string default_state_folder();
// Where `init` keeps its copy of the program.
std::string user_program_folder();
std::string own_program_path();
// The path as one word that the shells which run hooks will start. On POSIX it may begin with ~/.
std::string shell_word(const std::string& path);
// Searches PATH, never the working directory, which may be a stranger's repository, nor the folders that npx
// adds for one run. Empty if not found.
std::string find_program(std::string_view name);

enum class Stream : std::uint8_t { input, output, error };

bool is_terminal(Stream stream);
// Returns what has arrived; zero at the end of input.
std::size_t read_input(char* buffer, std::size_t capacity);
// False if the stream takes no more.
bool write_to(Stream stream, std::string_view bytes);

Millis now();
Millis steady_now();
// What the user's time zone adds to UTC at that instant.
Millis utc_offset(Millis instant);
std::string zone_name(Millis instant);

std::uint64_t random_bits();

}  // namespace worklog::platform
