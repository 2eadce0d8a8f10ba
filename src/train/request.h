#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

/// What `hunch train` was asked for. What it leaves out comes from the run being resumed, or else
/// from the preset.
struct TrainRequest {
  fs::path folder;
  std::string preset;
  std::string from;
  std::string player;
  std::vector<std::string> freeze;
  std::vector<fs::path> data;
  std::vector<double> weights;
  fs::path puzzles;
  std::optional<double> minutes;
  std::optional<int64_t> steps;
  std::optional<int64_t> seed;
  std::vector<std::string> assignments;
  bool change_settings = false;
  int threads = 0;
  std::string device = {};
  fs::path branch = {};
  /// Above 1, the program is started that often, with `arguments`.
  int ranks = 0;
  std::vector<std::string> arguments = {};
  std::vector<fs::path> label = {};
  /// Leaves out the ranks that a launcher may have started beside this process.
  bool alone = false;
};

/// Starts or resumes a run, and returns a summary of it, or null on a rank that does not write.
/// Being interrupted is an Error, thrown after the checkpoint is saved.
Json train(const TrainRequest& request);

struct LoaderTrial {
  std::vector<std::string> data;
  std::string preset = "hunch";
  std::vector<std::string> assignments;
  int threads = 1;
  double seconds = 2;
};

/// How many examples a second the loader makes from shuffled reads, with nothing to learn them.
Json time_loader(const LoaderTrial& trial);

}  // namespace hunch
