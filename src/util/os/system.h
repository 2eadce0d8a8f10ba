#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "util/io/file.h"

namespace hunch {

/// `requested` if it is positive, else the number of cores that this process may use.
int thread_count(int requested = 0);

/// Turns on UTF-8 and escape sequences in terminals that need it. Also makes a write past the limit
/// on a file's size fail, rather than end the program.
void prepare_process();

/// Raises the limit on open files and sockets as far as this process may.
void allow_many_open_files();

bool is_terminal(std::FILE* stream);

/// Whether `stream` is a terminal that wants colour (see no-color.org).
bool wants_colour(std::FILE* stream);

/// Empty if the variable is not set.
std::string environment_variable(const char* name);

uint64_t fresh_seed();

fs::path executable_path();

/// The system's file of certificate authorities. Empty if it has none, or keeps them elsewhere.
fs::path trusted_certificates();

/// Replaces this process by `program`. On Windows it waits for it, and exits as it did.
[[noreturn]] void hand_over(const fs::path& program, std::vector<std::string> arguments);

/// From now on the first Ctrl-C (or SIGTERM) only sets interrupted(); the second ends the process.
/// SIGUSR1, which launchers and batch systems pass on, always only sets it.
void catch_interrupts();
/// Lets the first Ctrl-C end the process again.
void release_interrupts();
bool interrupted();

/// The most bytes that this process has had resident.
uint64_t peak_memory();

/// Memory that starts on a cache line and, if it is large, lies in huge pages where the system has
/// them. Weights that stream through the cache then miss the TLB far less often.
class LargeBlock {
 public:
  LargeBlock() = default;
  explicit LargeBlock(size_t bytes);

  void* data() const { return memory_.get(); }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_ = {nullptr, nullptr};
};

/// Stops the allocator from returning freed blocks to the system. Training frees and allocates
/// the same large tensors every step, and would otherwise fault their pages in each time.
void keep_freed_memory();

}  // namespace hunch
