// The objective side of a review: who says what a position is worth.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/score.h"
#include "predict/predictor.h"

namespace hunch {

struct ScoredLine {
  Score score;                   ///< For the side to move.
  std::vector<Move> moves = {};  ///< Empty only if there is no legal move.
};

/// How hard a judge looks. A mark needs a close look.
enum class Effort : uint8_t { Glance, Check, Close, Deep, Deepest };

/// The size of a search by Effort, as a share of the usual one.
inline constexpr std::array kEffortShares = {0.08, 0.25, 1.2, 5.0, 20.0};

inline constexpr int kUsualNodes = 50'000;

struct Search {
  Game game;  ///< It has a legal move besides `without`.
  Effort effort;
  std::optional<Move> without = {};  ///< A move that is not to be considered.

  double share() const { return kEffortShares[static_cast<size_t>(effort)]; }
  int64_t nodes(int usual) const;
  /// What follows "go" in UCI.
  std::string limit(int usual_nodes) const;
  /// Equal for equal searches.
  uint64_t key() const;
};

/// Since version 15.1, Stockfish gives smaller scores than those that Lichess's curve of winning
/// chances was made for, the more so the larger the lead. This puts them back on that scale, by a
/// fit to Lichess's analysis of 2021 and 2022. `engine` starts with its name, and others' scores
/// stay as they are.
Score on_lichess_scale(Score score, std::string_view engine);

class Judge {
 public:
  virtual ~Judge() = default;

  virtual std::string name() const = 0;
  /// Whether it searches deeply enough for its scores to be taken as true.
  virtual bool is_engine() const = 0;

  /// The best line. The same search always gets the same answer. Nothing if that has yet to come
  /// from outside. Safe to call from many threads.
  virtual std::optional<ScoredLine> answer(const Search& search) const = 0;
};

/// Follows an engine-trained model's own lines for a few moves. It keeps a reference to `strong`.
std::unique_ptr<Judge> make_model_judge(const Predictor& strong);

}  // namespace hunch
