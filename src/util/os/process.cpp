#include "util/os/process.h"

#include <sstream>

#include "util/os/system.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {

std::string Process::read_line(double timeout_seconds) {
  constexpr size_t kLongestLine = 16 << 20;
  const Stopwatch waiting;
  size_t end = 0;
  while ((end = received_.find('\n')) == std::string::npos) {
    if (received_.size() > kLongestLine) throw ProcessFailure("it sent a line without end");
    const double left = timeout_seconds - waiting.seconds();
    if (left <= 0) throw ProcessFailure("it did not answer in time");
    receive(left);
  }
  std::string line(trim(std::string_view(received_).substr(0, end)));
  received_.erase(0, end + 1);
  return line;
}

std::optional<fs::path> find_program(std::string_view name,
                                     const std::vector<fs::path>& more_folders) {
  constexpr char kSeparator = fs::path::preferred_separator == '/' ? ':' : ';';
  std::vector<fs::path> folders;
  std::istringstream path(environment_variable("PATH"));
  for (std::string folder; std::getline(path, folder, kSeparator);) folders.emplace_back(folder);
  folders.insert(folders.end(), more_folders.begin(), more_folders.end());
  if (fs::path(name).has_parent_path()) folders = {"."};
  for (const fs::path& folder : folders) {
    if (auto program = as_program(folder / name)) return program;
  }
  return std::nullopt;
}

}  // namespace hunch
