#pragma once

#include <string>
#include <vector>

namespace hunch {

/// Runs a program on our stdout and stderr, and returns its exit status, or 128 plus the signal
/// that ended it. The first Ctrl-C reaches it as SIGUSR1, which launchers pass on to their ranks.
/// On Linux it gets SIGTERM if this process dies. Only MPI needs it, so Windows has none.
int run_launcher(std::vector<std::string> command);

}  // namespace hunch
