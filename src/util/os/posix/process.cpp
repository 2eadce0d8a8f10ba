#include "util/os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <thread>

#include "util/os/posix/environment.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

/// Neither end is inherited by a later child, which would keep it open.
bool open_socket_pair(std::array<int, 2>& ends) {
#ifdef SOCK_CLOEXEC
  return ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
#else
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return false;
  const int on = 1;
  ::setsockopt(ends[0], SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return ::fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && ::fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#endif
}

}  // namespace

Process::Process(std::vector<std::string> command) {
  // Some systems set close-on-exec in a second step, and no child may start before that is done.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  // A socket rather than pipes, because writing to one whose reader died need not raise SIGPIPE.
  std::array<int, 2> ends{};
  if (!open_socket_pair(ends))
    fail("cannot start {}: {}", command[0], std::generic_category().message(errno));
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error =
      ::posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environment());
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  socket_ = ends[0];
  if (error != 0) {
    ::close(socket_);
    fail("cannot start {}: {}", command[0], std::generic_category().message(error));
  }
}

Process::~Process() {
  // Closing the child's input asks it to exit.
  constexpr double kGraceSeconds = 0.5;
  ::close(socket_);
  const Stopwatch waiting;
  while (::waitpid(id_, nullptr, WNOHANG) == 0) {
    if (waiting.seconds() > kGraceSeconds) ::kill(id_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the process.
void Process::write_line(std::string_view line) {
  const std::string text = std::string(line) + '\n';
  for (size_t sent = 0; sent < text.size();) {
    const ssize_t count = ::send(socket_, text.data() + sent, text.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) throw ProcessFailure("it has exited");
    sent += std::max<ssize_t>(count, 0);
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the process.
void Process::hang_up() { ::shutdown(socket_, SHUT_RDWR); }

void Process::receive(double timeout_seconds) {
  pollfd readable{socket_, POLLIN, 0};
  if (::poll(&readable, 1, static_cast<int>(1000 * std::min(timeout_seconds, 60.0)) + 1) <= 0)
    return;
  std::array<char, 16384> block;
  const ssize_t count = ::read(socket_, block.data(), block.size());
  if (count == 0 || (count < 0 && errno != EINTR)) throw ProcessFailure("it has exited");
  received_.append(block.data(), std::max<ssize_t>(count, 0));
}

std::vector<std::string> shell_command(const std::string& line) { return {"/bin/sh", "-c", line}; }

std::optional<fs::path> as_program(const fs::path& file) {
  const bool runs = ::access(file.c_str(), X_OK) == 0 && !fs::is_directory(file);
  return runs ? std::optional(file) : std::nullopt;
}

}  // namespace hunch
