#include "src/cli/cli.hpp"
#include "src/platform/system.hpp"

int main(int argc, char** argv) { return worklog::cli::run(worklog::platform::start_process(argc, argv)); }
