// What the Windows side shares. The program's manifest makes narrow strings UTF-8.
#pragma once

#include <windows.h>

#include <span>
#include <string>

namespace hunch {

/// The reason for the last call's failure.
std::string last_failure();

/// Starts a child on these handles and our stderr, and gives it no others. An Error if it cannot.
HANDLE start_process(std::span<const std::string> command, HANDLE input, HANDLE output);

}  // namespace hunch
