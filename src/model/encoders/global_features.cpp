#include <cmath>

#include "chess/exchange.h"
#include "model/encoders/features.h"

namespace hunch {
namespace {

/// Overlapping Gaussian bins with centres from `low` to `high`, then a flag for a missing value.
/// Values beyond the ends count as the ends.
void write_bins(std::optional<double> value, double low, double high, int bins,
                std::vector<float>& out) {
  const double place =
      (std::clamp(value.value_or(low), low, high) - low) / (high - low) * (bins - 1);
  for (int bin = 0; bin < bins; ++bin) {
    const auto offset = static_cast<float>(place - bin);
    // Far bins are set to zero, which keeps denormal numbers out of the network.
    out.push_back(value && std::abs(offset) < 4 ? std::exp(-0.5F * offset * offset) : 0);
  }
  out.push_back(value ? 0 : 1);
}

std::optional<double> doublings(std::optional<double> seconds) {
  return seconds ? std::optional(std::log2(1 + std::max(*seconds, 0.0))) : std::nullopt;
}

}  // namespace

void write_global_features(const BoardView& view, const Context& context, std::vector<float>& out) {
  const auto write = [&](double value) {
    out.push_back(static_cast<float>(std::clamp(value, -2.0, 2.0)));
  };
  write_bins(context.elo, 600, 3000, 13, out);
  write((std::clamp(context.elo.value_or(1600), 600, 3000) - 1600) / 700.0);
  write(context.elo && context.opponent_elo ? (*context.elo - *context.opponent_elo) / 400.0 : 0);

  const auto& control = context.time_control;
  const auto expected =
      control ? std::optional(control->base + 40 * control->increment) : std::nullopt;
  write_bins(doublings(expected), 5, 11, 7, out);
  write(control ? std::log2(1 + control->increment) / 4 : 0);
  write_bins(doublings(context.clock), 0, 10, 8, out);
  write_bins(doublings(context.opponent_clock), 0, 10, 8, out);
  const bool timed = context.clock && context.opponent_clock;
  write(timed ? (*doublings(context.clock) - *doublings(context.opponent_clock)) / 2 : 0);

  const Position& position = view.position;
  const int ours = material(position, White);
  const int theirs = material(position, Black);
  write_bins(std::sqrt(view.game.position().ply()), 0, 12, 7, out);
  write_bins(ours - theirs, -9, 9, 7, out);
  write(ours / 39.0);
  write(theirs / 39.0);
  write(position.in_check() ? 1 : 0);
  write(position.halfmove_clock() / 50.0);
  write(view.game.occurrences(view.game.position()) - 1);
  write(view.mover == White ? 1 : 0);
  write(view.history.front() ? 0 : 1);
  write(view.history.back() ? 0 : 1);
}

}  // namespace hunch
