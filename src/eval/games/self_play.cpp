#include "eval/games/self_play.h"

#include <cmath>

#include "play/flag.h"
#include "play/player.h"

namespace hunch {
namespace {

Context context_at_the_start(const GameInfo& players, Color side) {
  Context context = {players.elo[side], players.elo[~side], players.time_control};
  if (players.time_control)
    context.clock = context.opponent_clock = players.time_control->first_clock();
  return context;
}

class SelfPlay {
 public:
  SelfPlay(const Predictor& model, const GameInfo& players, const Sampling& sampling, uint64_t seed)
      : model_(model), sampling_(sampling), player_(seed) {
    record_.info = {.players = {model.name(), model.name()},
                    .elo = players.elo,
                    .time_control = players.time_control,
                    .black_time_control = {},
                    .time = {},
                    .speed = players.time_control ? players.speed : Speed::Unknown,
                    .termination = Termination::Normal,
                    .has_clocks = players.time_control.has_value()};
  }

  GameRecord play() {
    GameInfo& info = record_.info;
    while (info.result == Result::Unknown) {
      const auto outcome = game_.outcome(true);
      info.result = outcome ? outcome->result : take_turn();
    }
    record_.moves.assign(game_.moves().begin(), game_.moves().end());
    info.plies = game_.plies();
    return std::move(record_);
  }

 private:
  /// The result, if the game ends here instead.
  Result take_turn() {
    const Color side = game_.position().turn();
    const Context context = record_.context(game_.plies());
    const Prediction prediction = model_.predict(game_, context);
    const bool offered = last_offers_[~side] > 0 && last_offers_[~side] == game_.plies() - 1;
    if (offered && prediction.wdl && accepts_draw(game_, context, *prediction.wdl))
      return Result::Draw;
    if (may_resign(model_, game_) && player_.resigns(game_, context, prediction))
      return win_for(~side);
    const Decision decision = player_.choose(game_, context, prediction, sampling_);
    if (decision.runs_out_of_time) {
      record_.info.termination = Termination::Time;
      return result_of_flag(game_.position(), side);
    }
    if (offers_draw(game_, prediction, last_offers_[side])) last_offers_[side] = game_.plies();
    if (context.clock) {
      // As on Lichess, the clocks start once both sides have moved.
      const double spent = decision.seconds - context.time_control->increment;
      record_.clocks.emplace_back(*context.clock - (game_.plies() < 2 ? 0 : spent));
    }
    game_.play(decision.move);
    return Result::Unknown;
  }

  const Predictor& model_;
  const Sampling& sampling_;
  Player player_;
  Game game_;
  GameRecord record_;
  std::array<int, 2> last_offers_ = {0, 0};
};

double entropy_along_a_line(const Predictor& model, const GameInfo& players,
                            std::optional<Sampling> policy, int plies, Random random) {
  double entropy = 0;
  for (Game game; game.plies() < plies && !game.outcome(true);) {
    const Context context = context_at_the_start(players, game.position().turn());
    Prediction prediction = policy ? model.predict(game, context) : model.estimate(game, context);
    if (!policy) {
      prediction.plays_first_move = false;
      for (MovePrediction& move : prediction.moves) move.p_play = move.p;
    }
    for (const double chance : play_probabilities(prediction, policy.value_or(Sampling{})))
      entropy -= chance > 0 ? chance * std::log(chance) : 0;
    game.play(sample_move(prediction, policy.value_or(Sampling{}), random).move);
  }
  return entropy;
}

}  // namespace

GameRecord play_whole_game(const Predictor& model, const GameInfo& players,
                           const Sampling& sampling, uint64_t seed) {
  return SelfPlay(model, players, sampling, seed).play();
}

OpeningEntropy opening_entropy(const Predictor& model, const GameInfo& players,
                               const Sampling& sampling, int plies, uint64_t seed) {
  return {entropy_along_a_line(model, players, sampling, plies, Random(seed, 2)),
          entropy_along_a_line(model, players, std::nullopt, plies, Random(seed, 2))};
}

}  // namespace hunch
