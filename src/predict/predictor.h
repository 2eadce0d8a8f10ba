// The one question that every model answers. Each front end and each measurement goes through it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chess/context.h"
#include "chess/game.h"
#include "predict/think_time.h"

namespace hunch {

inline constexpr int kDefaultElo = 1500;

/// For the side to move.
struct Wdl {
  double win = 0;
  double draw = 0;
  double loss = 0;

  double expected_score() const { return win + draw / 2; }
};

struct MovePrediction {
  Move move;
  double p = 0;       ///< That a person plays it; if engine-trained, a softmax of the ranking.
  double p_play = 0;  ///< That the player does, by default.
  std::optional<ThinkTime> think = {};
  std::optional<double> value = {};  ///< The chance to win after it, from 0 to 1.
};

struct Prediction {
  /// Every legal move, best first. None after mate or stalemate.
  std::vector<MovePrediction> moves;
  std::optional<Wdl> wdl;
  std::vector<float> embedding;  ///< Empty if the model has none.
};

struct Query {
  const Game* game;
  Context context;
};

class Predictor {
 public:
  virtual ~Predictor() = default;

  /// Which model this is, for people to read.
  virtual std::string name() const = 0;

  /// Whether it aims for the best move, and ignores ratings and clocks.
  virtual bool engine_trained() const { return false; }

  /// Of the games that it was trained on (data/game_sketch.h), where those are known.
  virtual std::span<const std::string> game_sketches() const { return {}; }

  /// Answers each query in `predictions`, whose memory is reused. Safe to call from many threads.
  virtual void predict(std::span<const Query> queries, std::span<Prediction> predictions) const = 0;

  Prediction predict(const Game& game, const Context& context) const {
    const Query query{&game, context};
    Prediction prediction;
    predict({&query, 1}, {&prediction, 1});
    return prediction;
  }
};

}  // namespace hunch
