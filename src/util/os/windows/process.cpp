#include "util/os/process.h"

#include <array>

#include "util/os/windows/win32.h"

namespace hunch {

Process::Process(std::vector<std::string> command) {
  constexpr DWORD kPipeBytes = 1 << 16;
  HANDLE its_input = nullptr;
  HANDLE its_output = nullptr;
  const auto close = [](std::initializer_list<HANDLE> handles) {
    for (const HANDLE handle : handles) {
      if (handle != nullptr) ::CloseHandle(handle);
    }
  };
  try {
    if (!::CreatePipe(&its_input, &input_, nullptr, kPipeBytes) ||
        !::CreatePipe(&output_, &its_output, nullptr, kPipeBytes)) {
      fail("cannot start {}: {}", command[0], last_failure());
    }
    process_ = start_process(command, its_input, its_output);
  } catch (const Error&) {
    close({its_input, its_output, input_, output_});
    throw;
  }
  close({its_input, its_output});
}

Process::~Process() {
  // Closing the child's input asks it to exit.
  constexpr DWORD kGraceMilliseconds = 500;
  ::CloseHandle(input_);
  ::CloseHandle(output_);
  if (::WaitForSingleObject(process_, kGraceMilliseconds) != WAIT_OBJECT_0)
    ::TerminateProcess(process_, 1);
  ::CloseHandle(process_);
}

void Process::write_line(std::string_view line) {
  const std::string text = std::string(line) + '\n';
  DWORD written = 0;
  if (!::WriteFile(input_, text.data(), static_cast<DWORD>(text.size()), &written, nullptr))
    throw ProcessFailure("it has exited");
}

void Process::hang_up() {
  ::TerminateProcess(process_, 1);
  ::CancelIoEx(input_, nullptr);
}

void Process::receive(double) {
  // A plain pipe cannot be waited on with a time limit.
  DWORD count = 0;
  if (!::PeekNamedPipe(output_, nullptr, 0, nullptr, &count, nullptr))
    throw ProcessFailure("it has exited");
  if (count == 0) return ::Sleep(1);
  std::array<char, 16384> block;
  if (!::ReadFile(output_, block.data(), block.size(), &count, nullptr))
    throw ProcessFailure("it has exited");
  received_.append(block.data(), count);
}

std::vector<std::string> shell_command(const std::string& line) { return {"cmd.exe", "/c", line}; }

std::optional<fs::path> as_program(const fs::path& file) {
  std::error_code ignored;
  for (const fs::path& path : {fs::path(file).concat(".exe"), file}) {
    if (path.has_extension() && fs::is_regular_file(path, ignored)) return path;
  }
  return std::nullopt;
}

}  // namespace hunch
