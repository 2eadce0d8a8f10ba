// What `hunch-device-check` does. It needs no test framework, so that a rented box can build it.
#pragma once

#include <span>
#include <string>

#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

/// Holds a device's arithmetic to the CPU's, and prints a line for each kind of check. False if one
/// fails.
bool check_arithmetic(const std::string& device);

/// Times whole steps of a preset, loading included. `folder` gets the network, its weights and a
/// micro-batch, for tools/gpu_kit/plain_pytorch.py.
Json time_steps(const std::string& preset, std::span<const std::string> assignments,
                const fs::path& folder);

}  // namespace hunch
