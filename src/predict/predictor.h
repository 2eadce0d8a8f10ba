// The one question that every model answers. Each front end and each measurement goes through it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chess/context.h"
#include "chess/game.h"
#include "model/move_policy.h"
#include "predict/think_time.h"

namespace hunch {

/// For the side to move.
struct Wdl {
  double win = 0;
  double draw = 0;
  double loss = 0;

  /// An engine's score does not tell a draw from an open game.
  static Wdl of_chance(double chance) { return {chance, 0, 1 - chance}; }

  double expected_score() const { return win + draw / 2; }
};

struct MovePrediction {
  Move move;
  double p = 0;       ///< That a person plays it; if engine-trained, a softmax of the ranking.
  double p_play = 0;  ///< That the move policy plays it, unless given a temperature or top-p.
  std::optional<ThinkTime> think = {};
  std::optional<double> value = {};  ///< The chance to win after it, from 0 to 1.
};

/// Of a policy that was never told the rules, before it is held to the legal moves.
struct IllegalMass {
  double mass = 0;
  bool on_top = false;  ///< Its likeliest move is illegal.
};

struct Prediction {
  /// Every legal move, best first. None after mate or stalemate.
  std::vector<MovePrediction> moves;
  std::optional<Wdl> wdl;
  std::vector<float> embedding;  ///< Empty if the model has none.
  std::optional<IllegalMass> illegal = {};
  /// The model has no opinion of the position itself, so `wdl` is the value of the first move.
  bool wdl_from_first_move = false;
  /// Set by a move policy that does not sample: all of `p_play` is on its first choice.
  bool plays_first_move = false;
};

/// Scales `p` to add up to 1, and puts the likeliest move first.
void normalize_and_sort(std::span<MovePrediction> moves);

struct Query {
  const Game* game;
  Context context;
  bool for_play = true;  ///< Without it, `p_play` is not to be used, which can save a second pass.
};

class Predictor {
 public:
  virtual ~Predictor() = default;

  /// Which model this is, for people to read.
  virtual std::string name() const = 0;

  /// Whether it aims for the best move, and ignores ratings and clocks.
  virtual bool engine_trained() const { return false; }

  /// Whether it is told how the game ends, by Context::result.
  virtual bool reads_result() const { return false; }

  /// Of the games that it was trained on (data/selection/game_sketch.h), where those are known.
  virtual std::span<const std::string> game_sketches() const { return {}; }

  /// The steps that make `p_play`, with any stand-in for their helper, which this opens. Empty for
  /// an outside program, whose steps are unknown.
  virtual std::optional<MovePolicy> move_policy() const = 0;

  /// Answers each query in `predictions`, whose memory is reused. Safe to call from many threads.
  virtual void predict(std::span<const Query> queries, std::span<Prediction> predictions) const = 0;

  Prediction predict(const Game& game, const Context& context) const {
    return answer({&game, context});
  }

  /// The same, for a caller that does not read `p_play`.
  Prediction estimate(const Game& game, const Context& context) const {
    return answer({&game, context, false});
  }

 private:
  Prediction answer(const Query& query) const {
    Prediction prediction;
    predict({&query, 1}, {&prediction, 1});
    return prediction;
  }
};

}  // namespace hunch
