#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/error.h"
#include "util/io/file.h"

namespace hunch {

/// A child process died, or did not answer in time.
class ProcessFailure : public Error {
 public:
  using Error::Error;
};

/// A child process that is spoken to in lines. It shares our stderr, and ends with this object.
class Process {
 public:
  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  ~Process();

  // One thread may write while another reads.
  void write_line(std::string_view line);
  std::string read_line(double timeout_seconds);

  /// Makes a write fail that waits for the child to read.
  void hang_up();

 private:
  /// Adds what has come to `received_`. It may return sooner, with nothing.
  void receive(double timeout_seconds);

#ifdef _WIN32
  void* input_ = nullptr;
  void* output_ = nullptr;
  void* process_ = nullptr;
#else
  int socket_ = -1;
  int id_ = 0;
#endif
  std::string received_;
};

/// The command that has the system's shell run a line.
std::vector<std::string> shell_command(const std::string& line);

/// `file` if it can be run. On Windows, also with ".exe" added.
std::optional<fs::path> as_program(const fs::path& file);

/// The executable `name`: a path, or a name in PATH or in one of `more_folders`.
std::optional<fs::path> find_program(std::string_view name,
                                     const std::vector<fs::path>& more_folders = {});

}  // namespace hunch
