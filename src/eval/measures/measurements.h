// The measurements. docs/evaluation.md defines their figures.
#pragma once

#include <memory>
#include <span>

#include "data/selection/test_set.h"
#include "engine/engine_pool.h"
#include "eval/measurement.h"

namespace hunch {

/// What is measured. It must outlive the measurement.
struct Subjects {
  std::vector<std::unique_ptr<Predictor>> models;
  /// Scores moves for measure_strength().
  std::unique_ptr<EnginePool> engine;
  /// Measure the engine too: limited to the mover's rating, or for results, by its evaluation.
  bool engine_baseline = false;
  /// How often the limited engine plays each position.
  int engine_plays = 8;
  /// Also measure each model's moves without the game's history.
  bool bare_fen = false;
  Bands bands = {};

  /// Each model, for a measurement that reads `p`: all of it, or with `first_move` only its top.
  std::vector<Subject> judged_by_p(bool first_move = false) const {
    std::vector<Subject> subjects;
    subjects.reserve(models.size());
    for (const auto& model : models)
      subjects.push_back({model->name(), report_policy_of_p(model->move_policy(), first_move)});
    return subjects;
  }

  /// Those, then each from a bare FEN if that is asked for.
  std::vector<Subject> judged_with_bare_fen() const;
  /// A prediction of `p` by each model, and then by each from a bare FEN if that is asked for.
  std::vector<Need> ask_each(const Moment& moment) const;
};

/// The keys `rank`, `first_choice`, `first_choice_p` and `entropy` of a dump. The rank is that of
/// `move`, from 1.
Json choice_details(const Prediction& prediction, std::optional<Move> move);

/// Adds two columns and their figures, for the models whose policy can choose illegal moves.
void add_illegal_mass(Measurement& measurement);
/// `values`, followed by those of the two columns.
std::vector<double> with_illegal_mass(std::vector<double> values, const Prediction& prediction);

Measurement measure_moves(const Subjects& subjects);
Measurement measure_strength(const Subjects& subjects);
Measurement measure_time(const Subjects& subjects);
Measurement measure_result(const Subjects& subjects);
Measurement measure_labels(const Subjects& subjects);
/// Whichever of the two fits the set.
Measurement measure_moves_or_labels(const Subjects& subjects, const TestSet& set);

/// `count` of the puzzles, or all for 0, each with one position. Other records are an Error.
TestSet draw_puzzles(PositionChoice choice, int count);
/// Human models play at `elo`.
Measurement measure_puzzles(const Subjects& subjects, const TestSet& puzzles, int elo);

/// An outside model may give a move no chance at all, which must not make a log loss infinite.
inline constexpr double kLeastProbability = 1e-12;

/// Below this many seconds a player is in time trouble.
inline constexpr double kTimeTrouble = 20;

inline bool in_time_trouble(const Context& context) {
  return context.clock && *context.clock < kTimeTrouble;
}

}  // namespace hunch
