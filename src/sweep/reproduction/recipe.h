// The file that describes a reproduction (docs/reproducing.md).
#pragma once

#include <string>
#include <vector>

#include "sweep/reproduction/reproduction.h"
#include "util/settings.h"

namespace hunch {

// A figure is written as @STEP/KEY/KEY, which is a place in the JSON that the step printed.

/// What a step or a claim cannot do without.
struct Requirement {
  std::string figure;  ///< Empty for none.
  double least = 1;
  std::string otherwise;

  void fields(auto&& field) {
    field("figure", figure, "Of an earlier step");
    field("least", least, "The least that it must be", Range{0, 1e300});
    field("otherwise", otherwise, "What the report says if it is less");
  }
};

struct RecipeStep {
  std::string name;
  std::string command;
  std::string cost;
  std::vector<double> seconds;
  Requirement needs;

  void fields(auto&& field) {
    field("name", name, "Of its result, and of what it makes in $DIR");
    field("command", command, "Without the word hunch");
    field("cost", cost, "Of a run: flags for `model info`, where the command's own will not do");
    field("seconds", seconds, "Of any other step: factors of the time that one core takes");
    field("needs", needs, "Without this it is skipped");
  }

  bool trains() const { return command.starts_with("train "); }
};

struct Claim {
  static constexpr double kUnbounded = 1e300;

  std::string text;
  std::string theirs;
  std::string ours;
  std::string minus;
  std::string noise;
  std::string unit = "plain";
  double above = -kUnbounded;
  double below = kUnbounded;
  bool full_only = false;
  Requirement needs;

  void fields(auto&& field) {
    field("text", text, "What is claimed");
    field("theirs", theirs, "The source's figure, in words");
    field("ours", ours, "The figure that tests it");
    field("minus", minus, "A figure of other positions, to take off that");
    field("noise", noise, "The difference between two seeds, by which the interval is widened");
    field("unit", unit, "'percent', 'points', 'whole' or 'plain'");
    field("above", above, "It holds above this", Range{-kUnbounded, kUnbounded});
    field("below", below, "And below this", Range{-kUnbounded, kUnbounded});
    field("full_only", full_only, "A smaller model says nothing about it");
    field("needs", needs, "Without this it cannot be tested");
  }
};

struct RecipeTable {
  struct Column {
    std::string name;
    std::string unit;
    Json cells;  ///< For each row a figure, a number or text.
  };

  std::string title;
  std::vector<std::string> rows;
  bool chart = false;
  std::vector<Column> columns;
};

/// With its values filled in. Commands still have $DIR, $DATA, $PUZZLES and $ENGINE.
struct Recipe {
  std::string title;
  std::string about;
  /// Scaling laws are fitted to the runs whose names start so. Empty for none.
  std::string laws;
  std::vector<RecipeStep> steps;
  std::vector<Claim> claims;
  std::vector<RecipeTable> tables;
};

/// The fitted laws are figures of a step of this name.
inline constexpr std::string_view kLawsStep = "laws";

Recipe read_recipe(const ReproductionRequest& request);

}  // namespace hunch
