#pragma once

#include <optional>
#include <span>

namespace hunch {

/// Games against one opponent, with a draw as half a point.
struct Encounter {
  double opponent_elo = 0;
  double games = 0;
  double points = 0;
};

struct EloFit {
  /// With every game won, the lower bound; with every game lost, the upper.
  double elo = 0;
  /// The 95% interval, which is open at one end after a perfect score.
  std::optional<double> low = {};
  std::optional<double> high = {};
};

double expected_score(double elo_difference);

/// The one rating under which all the results are likeliest, with Wilson's interval. A
/// draw counts as half a win and half a loss, which makes the interval a little wide. There must
/// be a game.
EloFit fit_elo(std::span<const Encounter> encounters);

}  // namespace hunch
