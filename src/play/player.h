#pragma once

#include <optional>

#include "play/sampling.h"

namespace hunch {

/// The ratings that a GUI or an opponent may ask for.
inline constexpr int kLowestElo = 600;
inline constexpr int kHighestElo = 2800;

struct Decision {
  Move move;
  /// How long to wait before playing it. It leaves a reserve, unless the player may lose on time.
  double seconds = 0;
  /// The wait is the whole clock, and the move comes too late.
  bool runs_out_of_time = false;
};

/// Seconds past the end of its clock after which a move is refused, whatever is allowed for lag.
inline constexpr double kSurelyLate = 2;

/// Plays from predictions as a person would. Its only state is its random numbers, so takebacks and
/// changes of model need no care.
class Player {
 public:
  explicit Player(uint64_t seed) : moves_(seed), behaviour_(seed, 1) {}

  /// Samples a move from the prediction, which must have some, and then a think time for that move.
  Decision choose(const Game& game, const Context& context, const Prediction& prediction,
                  const Sampling& sampling);

  /// Call it on the player's turn, and only if may_resign().
  bool resigns(const Game& game, const Context& context, const Prediction& prediction);

 private:
  // Two streams, so that a seed gives the same moves with and without think times.
  Random moves_;
  Random behaviour_;
};

/// An engine-trained model plays on to the end, and nobody resigns before both sides have moved.
inline bool may_resign(const Predictor& predictor, const Game& game) {
  return !predictor.engine_trained() && game.plies() >= 2;
}

/// `wdl` and `context` are from the side of the player who is offered the draw.
bool accepts_draw(const Game& game, const Context& context, const Wdl& wdl);

/// Whether `asked` takes a draw, on either side's turn. `context` is the side to move's.
bool takes_draw(const Predictor& predictor, const Game& game, Context context, Color asked);

/// Whether to offer a draw with the next move. `last_offer` is the ply of the player's last one,
/// or 0 for none. If the caller does not keep track, it offers only on every thirtieth move.
bool offers_draw(const Game& game, const Prediction& prediction, std::optional<int> last_offer);

/// The longest wait that is safe with this clock.
double longest_safe_wait(const Context& context);

}  // namespace hunch
