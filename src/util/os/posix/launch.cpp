#include "util/os/launch.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "util/error.h"
#include "util/os/system.h"
#include "util/sleep.h"

namespace hunch {

int run_launcher(std::vector<std::string> command) {
  constexpr int kNotStarted = 127;
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  // Open MPI does not start without these, which a service or a container may lack.
  ::setenv("HOME", "/", 0);
  ::setenv("PATH", "/usr/bin:/bin", 0);
  catch_interrupts();
  const pid_t child = ::fork();
  if (child < 0) fail("cannot start {}: {}", command[0], std::generic_category().message(errno));
  if (child == 0) {
    // The launcher gets its own process group, so that Ctrl-C does not make it kill its ranks.
    ::setpgid(0, 0);
#ifdef __linux__
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
    ::execv(arguments[0], arguments.data());
    ::_exit(kNotStarted);
  }
  int status = 0;
  for (bool told = false; ::waitpid(child, &status, WNOHANG) == 0; sleep_seconds(0.02)) {
    if (interrupted() && !std::exchange(told, true)) ::kill(child, SIGUSR1);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace hunch
