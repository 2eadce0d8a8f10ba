#include "families/hunch/tactical_encoder.h"

#include <cmath>

#include "chess/exchange.h"
#include "families/hunch/piece_inputs.h"
#include "families/hunch/piece_trunk.h"
#include "model/squares/square_encoder.h"

namespace hunch {
namespace {

std::optional<double> doublings(std::optional<double> seconds) {
  return seconds ? std::optional(std::log2(1 + std::max(*seconds, 0.0))) : std::nullopt;
}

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

}  // namespace

std::unique_ptr<Encoder> make_tactical_encoder(const ModelSpec& spec) {
  SquareExtras extras = {write_global_features};
  if (equals_ignoring_case(spec.trunk, kPieceTrunk)) {
    extras.inputs = piece_inputs();
    extras.write_inputs = write_piece_inputs;
  }
  return make_square_encoder(spec, extras);
}

}  // namespace hunch
