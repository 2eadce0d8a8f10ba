#include "util/os/browser.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "util/os/posix/environment.h"
#include "util/os/process.h"
#include "util/os/system.h"

namespace hunch {
namespace {

std::optional<fs::path> find_opener() {
  if (const std::string named = environment_variable("BROWSER"); !named.empty())
    return find_program(named);
#ifdef __APPLE__
  return find_program("open");
#else
  if (auto under_windows = find_program("wslview")) return under_windows;
  // Without a desktop, xdg-open would start a text browser in this terminal.
  const bool desktop =
      !environment_variable("DISPLAY").empty() || !environment_variable("WAYLAND_DISPLAY").empty();
  return desktop ? find_program("xdg-open") : std::nullopt;
#endif
}

}  // namespace

bool open_in_browser(std::string url) {
  const auto opener = find_opener();
  if (!opener) return false;
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  // In a process group of its own, the Ctrl-C that stops Hunch does not close the browser.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string program = opener->string();
  const std::array<char*, 3> arguments = {program.data(), url.data(), nullptr};
  pid_t id = 0;
  const int error =
      ::posix_spawn(&id, program.c_str(), &actions, &attributes, arguments.data(), environment());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == 0) std::thread([id] { ::waitpid(id, nullptr, 0); }).detach();
  return error == 0;
}

}  // namespace hunch
