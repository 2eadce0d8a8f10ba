// How hard it is to find a line of play, on the scale of Lichess's puzzle ratings.
#pragma once

#include <span>
#include <vector>

#include "predict/predictor.h"
#include "util/json.h"

namespace hunch {

/// A rating as a weighted sum of a line's traits.
struct DifficultyFit {
  std::vector<double> weights;
  double error = 0;  ///< The root of the mean squared error, in points.
  Json origin = {};  ///< The models and the number of puzzles that it was fitted with.

  /// The one for the built-in models.
  static const DifficultyFit& shipped();
  /// By least squares, from each puzzle's traits and rating. An Error if there are too few.
  static DifficultyFit of(std::span<const std::vector<double>> traits,
                          std::span<const double> ratings);
  Json to_json() const;

  double rating(std::span<const double> traits) const;
  /// That a player with a puzzle rating of `elo` finds a line that was given `rating`.
  double chance(double rating, double elo) const;
};

struct DifficultyModels {
  const Predictor& human;
  const Predictor& strong;

  /// What the models and the rules say of `solution`, which starts with the solver's move in
  /// `game`. It is legal and not empty.
  std::vector<double> traits(const Game& game, std::span<const Move> solution) const;

  /// The answer of `hunch difficulty --json`.
  Json describe(const Game& game, std::span<const Move> solution, std::span<const int> elos) const;
};

}  // namespace hunch
