#include "families/chessbook/encoder.h"

#include <cmath>

#include "chess/exchange.h"
#include "model/squares/square_encoder.h"

namespace hunch {
namespace {

/// Both ratings, the move number, material, and the clocks.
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

/// For each square: how lately the opponent left it and came to it, then the same for the mover.
constexpr int kHistoryMarks = 4;

void write_history_marks(const BoardView& view, std::vector<float>& out) {
  constexpr int kMovesPerSide = 7;
  constexpr float kFading = 0.7F;
  const size_t start = out.size();
  out.resize(start + 64 * kHistoryMarks);
  float strength = 1;
  for (int ago = 0; ago < std::min(2 * kMovesPerSide, view.game.plies()); ++ago) {
    const Move move = view.game.last_move(ago).relative_to(view.mover);
    for (const int end : {0, 1}) {
      float& mark =
          out[start + (end == 0 ? move.from() : move.to()) * kHistoryMarks + 2 * (ago % 2) + end];
      mark = std::max(mark, strength);
    }
    if (ago % 2 == 1) strength *= kFading;
  }
}

}  // namespace

std::unique_ptr<Encoder> make_chessbook_encoder(const ModelSpec& spec) {
  return make_square_encoder(spec, {write_chessbook_globals, kHistoryMarks, write_history_marks});
}

}  // namespace hunch
