// The command line as a whole.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace hunch {

void add_all_commands(CLI::App& app);

/// Names the first word that was not understood, which CLI11 would mention last or not at all.
std::string usage_message(const CLI::App& app, const CLI::ParseError& error);

}  // namespace hunch
