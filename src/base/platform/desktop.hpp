#pragma once

#include <cstddef>
#include <string>

// What only a person at the machine needs.
namespace worklog::platform {

// Of standard output; zero if that is no terminal, or does not say.
std::size_t terminal_columns();

// Hands the address to the user's browser, which outlives this process. False if nothing could be started.
bool open_in_browser(const std::string& address);

}  // namespace worklog::platform
