#include <algorithm>

#include "chess/movegen.h"
#include "data/store/game_codec.h"
#include "eval/measures/measurements.h"

namespace hunch {
namespace {

namespace puzzles_columns {
enum Column : uint8_t { Solved, FirstMove };
}  // namespace puzzles_columns

constexpr int kBandWidth = 400;
constexpr int kBands = 8;

Breakdown by_puzzle_rating(Bands bands) {
  if (bands.width > 0) return by_rating(bands);
  Breakdown breakdown{"by_rating", "By rating", {}};
  for (int band = 0; band < kBands; ++band) {
    const int from = 200 + band * kBandWidth;
    breakdown.groups.push_back(band == 0 ? fmt::format("under {}", from + kBandWidth)
                               : band == kBands - 1
                                   ? fmt::format("{}+", from)
                                   : fmt::format("{}-{}", from, from + kBandWidth - 1));
  }
  return breakdown;
}

/// The commonest first.
Breakdown by_theme(const TestSet& puzzles) {
  Counts counts;
  GameRecord record;
  for (const TestGame& puzzle : puzzles.games) {
    decode_game(puzzle.record, record);
    for (const std::string_view theme : split_words(record.themes)) ++counts[std::string(theme)];
  }
  Breakdown breakdown{"by_theme", "By theme", {}, false};
  for (const auto& [theme, count] : counts) breakdown.groups.push_back(theme);
  std::ranges::stable_sort(breakdown.groups, std::greater(),
                           [&](const auto& theme) { return counts[theme]; });
  return breakdown;
}

struct Solver {
  const Predictor* model;
  bool by_successors;

  Move choose(const Prediction& prediction) const {
    if (!by_successors) return prediction.moves.at(0).move;
    return std::ranges::max_element(prediction.moves, {}, &MovePrediction::p_play)->move;
  }
};

/// `steps` has a prediction for each of the solver's moves.
std::vector<double> attempt(const Solver& solver, const GameRecord& puzzle,
                            std::span<const Prediction> steps) {
  Game game(puzzle.start);
  for (size_t step = 0; step < steps.size(); ++step) {
    const Label& label = puzzle.labels[step];
    game.follow(puzzle.moves, label.ply);
    const Move move = solver.choose(steps[step]);
    if (move == label.best) continue;
    const bool mates = is_checkmate(game.position().after(move));
    return {mates ? 1.0 : 0.0, mates || step > 0 ? 1.0 : 0.0};
  }
  return {1, 1};
}

/// Of the solver's first move.
Json details_of(const Prediction& prediction, Move solution) {
  Json details = {{"p", std::ranges::find(prediction.moves, solution, &MovePrediction::move)->p}};
  details.update(choice_details(prediction, solution));
  return details;
}

}  // namespace

TestSet draw_puzzles(PositionChoice choice, int count) {
  choice.sample.by = "game";
  choice.sample.positions = count;
  TestSet set = choice.draw();
  GameInfo info;
  for (TestGame& puzzle : set.games) {
    decode_info(puzzle.record, info);
    if (info.kind != RecordKind::Puzzle) {
      fail("these are not puzzles; give Lichess's or DeepMind's CSV, or a dataset built from one");
    }
    puzzle.plies = {1};
  }
  return set;
}

Measurement measure_puzzles(const Subjects& subjects, const TestSet& puzzles, int elo) {
  using enum puzzles_columns::Column;
  Measurement m;
  m.title = "Puzzles";
  m.method =
      "After the opponent's first move, every move must be the listed one. At the first that "
      "is not, the puzzle is solved only if that move mates.";
  m.counted = m.units = "puzzles";
  m.subjects = subjects.judged_by_p(true);
  std::vector<Solver> solvers;
  solvers.reserve(2 * subjects.models.size());
  for (const auto& model : subjects.models) solvers.push_back({model.get(), false});
  for (const auto& model : subjects.models) {
    const std::optional<MovePolicy> policy = model->move_policy();
    if (!policy || !policy->successors) continue;
    solvers.push_back({model.get(), true});
    m.subjects.push_back({model->name() + ", with successors", report_policy(policy)});
  }
  m.columns = {"solved", "first_move"};
  m.figures = {{"accuracy", "solved", Figure::Unit::Percent, Solved},
               {"first_move", "first move right", Figure::Unit::Percent, FirstMove}};
  m.breakdowns = {{"", "", {"all"}}, by_puzzle_rating(subjects.bands), by_theme(puzzles)};
  m.ask = [solvers, elo](const Moment& moment) {
    std::vector<Need> needs;
    for (const Solver& solver : solvers) {
      Game game(moment.record.start);
      for (const Label& label : moment.record.labels) {
        game.follow(moment.record.moves, label.ply);
        needs.push_back({solver.model, {elo, elo}, solver.by_successors, game});
      }
    }
    return needs;
  };
  m.observe = [&subjects, solvers, themes = m.breakdowns[2].groups](
                  const Moment& moment, std::span<const Prediction> predictions) {
    std::vector<GroupId> groups = {{0, 0}};
    if (const auto rating = moment.record.info.elo[White]) {
      const size_t usual = std::clamp((*rating - 200) / kBandWidth, 0, kBands - 1);
      groups.push_back({1, subjects.bands.width > 0 ? subjects.bands.of(rating) : usual});
    }
    for (const std::string_view theme : split_words(moment.record.themes)) {
      groups.push_back({2, static_cast<size_t>(std::ranges::find(themes, theme) - themes.begin())});
    }
    std::vector<Observation> seen;
    for (const size_t steps = moment.record.labels.size(); !predictions.empty();
         predictions = predictions.subspan(steps)) {
      seen.push_back({seen.size(),
                      attempt(solvers[seen.size()], moment.record, predictions.first(steps)),
                      groups, details_of(predictions[0], moment.played())});
    }
    return seen;
  };
  return m;
}

}  // namespace hunch
