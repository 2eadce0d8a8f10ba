#include "util/process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <sstream>
#include <thread>

#include "util/stopwatch.h"
#include "util/system.h"
#include "util/text.h"

namespace hunch {

Process::Process(std::vector<std::string> command) {
  // A socket rather than pipes, because writing to one whose reader died need not raise SIGPIPE.
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail("cannot start {}: {}", command[0], std::generic_category().message(errno));
  }
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error =
      ::posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  socket_ = ends[0];
  if (error != 0) {
    ::close(socket_);
    fail("cannot start {}: {}", command[0], std::generic_category().message(error));
  }
}

Process::~Process() {
  // The end of its input is the request to leave.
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

std::string Process::read_line(double timeout_seconds) {
  constexpr size_t kLongestLine = 16 << 20;
  const Stopwatch waiting;
  size_t end = 0;
  while ((end = received_.find('\n')) == std::string::npos) {
    if (received_.size() > kLongestLine) throw ProcessFailure("it sent a line without end");
    const double left = timeout_seconds - waiting.seconds();
    if (left <= 0) throw ProcessFailure("it did not answer in time");
    pollfd readable{socket_, POLLIN, 0};
    if (::poll(&readable, 1, static_cast<int>(1000 * std::min(left, 60.0)) + 1) <= 0) continue;
    std::array<char, 16384> block;
    const ssize_t count = ::read(socket_, block.data(), block.size());
    if (count == 0 || (count < 0 && errno != EINTR)) throw ProcessFailure("it has exited");
    received_.append(block.data(), std::max<ssize_t>(count, 0));
  }
  std::string line(trim(std::string_view(received_).substr(0, end)));
  received_.erase(0, end + 1);
  return line;
}

std::optional<fs::path> find_program(std::string_view name,
                                     const std::vector<fs::path>& more_folders) {
  std::vector<fs::path> folders;
  std::istringstream path(environment_variable("PATH"));
  for (std::string folder; std::getline(path, folder, ':');) folders.emplace_back(folder);
  folders.insert(folders.end(), more_folders.begin(), more_folders.end());
  if (fs::path(name).has_parent_path()) folders = {"."};
  for (const fs::path& folder : folders) {
    fs::path file = folder / name;
    if (::access(file.c_str(), X_OK) == 0 && !fs::is_directory(file)) return file;
  }
  return std::nullopt;
}

}  // namespace hunch
