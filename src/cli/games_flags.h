#pragma once

#include <CLI/CLI.hpp>

#include "data/test_set.h"

namespace hunch {

/// The positions that a command works on.
struct GamesChoice {
  std::vector<fs::path> inputs;
  FilterSettings filter;
  SampleSettings sample;
  std::string part = "all";
  int threads = 0;

  void add_flags(CLI::App& command);
  TestSet draw() const;
};

}  // namespace hunch
