// Goes from games to a report on a published system, by the commands that a recipe lists.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

struct ReproductionRequest {
  std::string recipe;  ///< A built-in one's name, or a file.
  fs::path folder;
  std::string scale = "small";
  std::vector<fs::path> data;
  fs::path puzzles;
  std::string engine;
  std::vector<std::string> assignments;  ///< To the recipe's values.
  bool trial = false;
  bool dry_run = false;
  int threads = 0;
};

/// The program's commands, each given as its words.
struct Commands {
  /// An Error if it is wrongly written. Nothing is run.
  std::function<void(const std::vector<std::string>&)> check;
  /// Returns the JSON that it prints.
  std::function<Json(const std::vector<std::string>&)> run;
};

/// States the cost, does the steps that are left, and writes the report, which it returns. A dry
/// run returns only the cost and the steps.
Json reproduce(const ReproductionRequest& request, const Commands& commands);

}  // namespace hunch
