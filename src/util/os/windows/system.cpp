#include "util/os/system.h"

#include <io.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "util/os/windows/win32.h"

// It needs windows.h before it.
#include <psapi.h>

namespace hunch {
namespace {

std::atomic<bool> interrupt_seen = false;

/// Leaves the second Ctrl-C to the system, which ends the process.
BOOL WINAPI on_interrupt(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !interrupt_seen.exchange(true);
}

}  // namespace

int thread_count(int requested) {
  if (requested > 0) return requested;
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void prepare_process() {
  ::SetConsoleOutputCP(CP_UTF8);
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    if (DWORD mode = 0; ::GetConsoleMode(::GetStdHandle(stream), &mode))
      ::SetConsoleMode(::GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

// Windows has no such limit on sockets.
void allow_many_open_files() {}

bool is_terminal(std::FILE* stream) {
  // _isatty() would also take NUL for one.
  DWORD mode = 0;
  return ::GetConsoleMode(reinterpret_cast<HANDLE>(::_get_osfhandle(::_fileno(stream))), &mode);
}

fs::path executable_path() {
  std::wstring path(32768, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

fs::path trusted_certificates() { return {}; }

void hand_over(const fs::path& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program.string());
  const HANDLE child =
      start_process(arguments, ::GetStdHandle(STD_INPUT_HANDLE), ::GetStdHandle(STD_OUTPUT_HANDLE));
  ::SetConsoleCtrlHandler(nullptr, TRUE);
  ::WaitForSingleObject(child, INFINITE);
  DWORD status = 1;
  ::GetExitCodeProcess(child, &status);
  std::exit(static_cast<int>(status));
}

void catch_interrupts() { ::SetConsoleCtrlHandler(on_interrupt, TRUE); }

void release_interrupts() { ::SetConsoleCtrlHandler(on_interrupt, FALSE); }

bool interrupted() { return interrupt_seen; }

uint64_t peak_memory() {
  PROCESS_MEMORY_COUNTERS memory{};
  ::K32GetProcessMemoryInfo(::GetCurrentProcess(), &memory, sizeof memory);
  return memory.PeakWorkingSetSize;
}

LargeBlock::LargeBlock(size_t bytes)
    : memory_(::_aligned_malloc(bytes + 64, 64), [](void* memory) { ::_aligned_free(memory); }) {
  if (!memory_) throw std::bad_alloc();
}

void keep_freed_memory() {}

}  // namespace hunch
