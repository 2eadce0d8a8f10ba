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

void write_value(double value, std::vector<float>& out) {
  out.push_back(static_cast<float>(std::clamp(value, -2.0, 2.0)));
}

std::optional<double> doublings(std::optional<double> seconds) {
  return seconds ? std::optional(std::log2(1 + std::max(*seconds, 0.0))) : std::nullopt;
}

}  // namespace

void write_global_features(const BoardView& view, const Context& context, std::vector<float>& out) {
  write_bins(context.elo, 600, 3000, 13, out);
  write_value((std::clamp(context.elo.value_or(1600), 600, 3000) - 1600) / 700.0, out);
  write_value(
      context.elo && context.opponent_elo ? (*context.elo - *context.opponent_elo) / 400.0 : 0,
      out);

  const auto& control = context.time_control;
  const auto expected = control ? std::optional(control->expected_seconds()) : std::nullopt;
  write_bins(doublings(expected), 5, 11, 7, out);
  write_value(control ? std::log2(1 + control->increment) / 4 : 0, out);
  write_bins(doublings(context.clock), 0, 10, 8, out);
  write_bins(doublings(context.opponent_clock), 0, 10, 8, out);
  const bool timed = context.clock && context.opponent_clock;
  write_value(timed ? (*doublings(context.clock) - *doublings(context.opponent_clock)) / 2 : 0,
              out);

  const Position& position = view.position;
  const int ours = material(position, White);
  const int theirs = material(position, Black);
  write_bins(std::sqrt(view.game.position().ply()), 0, 12, 7, out);
  write_bins(ours - theirs, -9, 9, 7, out);
  write_value(ours / 39.0, out);
  write_value(theirs / 39.0, out);
  write_value(position.in_check() ? 1 : 0, out);
  write_value(position.halfmove_clock() / 50.0, out);
  write_value(view.game.occurrences(view.game.position()) - 1, out);
  write_value(view.mover == White ? 1 : 0, out);
  write_value(view.history.front() ? 0 : 1, out);
  write_value(view.history.back() ? 0 : 1, out);
}

void write_chessbook_globals(const BoardView& view, const Context& context,
                             std::vector<float>& out) {
  for (const auto& elo : {context.elo, context.opponent_elo}) write_bins(elo, 600, 2800, 12, out);
  write_value(view.game.position().move_number() / 50.0, out);
  for (const Color color : kColors) write_value(material(view.position, color) / 39.0, out);

  // Thirteen bins for each clock, one for each doubling from 1 to 4096 seconds.
  for (const auto& clock : {context.clock, context.opponent_clock}) {
    write_bins(clock ? std::optional(std::log2(std::max(*clock, 1.0))) : std::nullopt, 0, 12, 13,
               out);
  }
  const auto& control = context.time_control;
  write_value(control ? std::log2(1 + control->base) / 10 : 0, out);
  write_value(control ? std::log2(1 + control->increment) / 4 : 0, out);
  write_value(control && context.clock ? control->increment / (1 + *context.clock) : 0, out);
  write_value(control ? 0 : 1, out);
  write_value(view.history.front() ? 0 : 1, out);
}

}  // namespace hunch
