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

Breakdown by_puzzle_rating() {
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

std::vector<double> attempt(const Predictor& model, const GameRecord& puzzle,
                            const Context& context) {
  Game game(puzzle.start);
  for (const Label& label : puzzle.labels) {
    game.follow(puzzle.moves, label.ply);
    const Move move = model.estimate(game, context).moves.at(0).move;
    if (move == label.best) continue;
    const bool mates = is_checkmate(game.position().after(move));
    return {mates ? 1.0 : 0.0, mates || &label != puzzle.labels.data() ? 1.0 : 0.0};
  }
  return {1, 1};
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
  m.counted = m.resampled = "puzzles";
  m.subjects = subjects.judged_by_p(true);
  m.columns = {"solved", "first_move"};
  m.figures = {{"accuracy", "solved", Figure::Unit::Percent, Solved},
               {"first_move", "first move right", Figure::Unit::Percent, FirstMove}};
  m.breakdowns = {{"", "", {"all"}}, by_puzzle_rating(), by_theme(puzzles)};
  m.observe = [&subjects, elo, themes = m.breakdowns[2].groups](const Moment& moment) {
    std::vector<GroupId> groups = {{0, 0}};
    if (const auto rating = moment.record.info.elo[White]) {
      groups.push_back(
          {1, static_cast<size_t>(std::clamp((*rating - 200) / kBandWidth, 0, kBands - 1))});
    }
    for (const std::string_view theme : split_words(moment.record.themes)) {
      groups.push_back({2, static_cast<size_t>(std::ranges::find(themes, theme) - themes.begin())});
    }
    std::vector<Observation> seen;
    seen.reserve(subjects.models.size());
    for (const auto& model : subjects.models) {
      seen.push_back({seen.size(), attempt(*model, moment.record, {elo, elo}), groups});
    }
    return seen;
  };
  return m;
}

}  // namespace hunch
