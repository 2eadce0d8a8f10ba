#include "util/os/windows/win32.h"

#include <array>
#include <mutex>
#include <system_error>

#include "util/error.h"
#include "util/io/file.h"
#include "util/text.h"

namespace hunch {
namespace {

/// Quotes the words so that the child's C runtime splits the line back into the same ones.
std::string quoted(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\"") == std::string::npos) return word;
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

std::string command_line(std::span<const std::string> command) {
  // The shell has rules of its own: with /s it takes what stands between the outer quotes.
  if (command.size() == 3 && command[0] == "cmd.exe")
    return fmt::format("cmd.exe /s {} \"{}\"", command[1], command[2]);
  std::string line;
  for (const std::string& word : command) line += (line.empty() ? "" : " ") + quoted(word);
  return line;
}

HANDLE inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  ::DuplicateHandle(::GetCurrentProcess(), handle, ::GetCurrentProcess(), &copy, 0, TRUE,
                    DUPLICATE_SAME_ACCESS);
  return copy;
}

}  // namespace

std::string last_failure() {
  return std::string(trim(std::system_category().message(static_cast<int>(::GetLastError()))));
}

HANDLE start_process(std::span<const std::string> command, HANDLE input, HANDLE output) {
  // A child takes every handle that is inheritable at that moment.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = inheritable(input);
  startup.hStdOutput = inheritable(output);
  startup.hStdError = inheritable(::GetStdHandle(STD_ERROR_HANDLE));
  std::wstring line = fs::path(command_line(command)).wstring();
  PROCESS_INFORMATION child{};
  const bool started = ::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr,
                                        nullptr, &startup, &child) != 0;
  const std::string failure = started ? "" : last_failure();
  for (const HANDLE handle :
       {startup.hStdInput, startup.hStdOutput, startup.hStdError, child.hThread}) {
    if (handle != nullptr) ::CloseHandle(handle);
  }
  if (!started) fail("cannot start {}: {}", command[0], failure);
  return child.hProcess;
}

}  // namespace hunch
