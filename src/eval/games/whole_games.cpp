#include "eval/games/whole_games.h"

#include <cmath>
#include <map>
#include <mutex>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "eval/games/self_play.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr int kComparedOpeningPlies = 6;

namespace games_columns {
enum Column : uint8_t {
  Mates,
  Resignations,
  Flags,
  Draws,
  Plies,
  Entropy,
  Distinct,
  PlayedEntropy,
  PredictedEntropy,
  E4,
  D4,
  OtherFirstMove,
  ClockAt20,
  ClockAtEnd,
  TakesMate,
  ColumnCount
};
}  // namespace games_columns

Measurement describe_games_measurement(std::span<const GameGroup> groups) {
  using enum games_columns::Column;
  using enum Figure::Unit;
  Measurement m;
  m.title = "Whole games";
  m.method =
      "For each of the people's games, the model plays one against itself with the same ratings "
      "and "
      "time control. The entropy is that of the first six plies among a rating group's games, in "
      "nats, so it grows with their number. The clock is a share of base + 40 x increment.";
  m.counted = "games";
  const auto add = [&](const char* key, const char* title, Figure::Unit unit, size_t column) {
    m.figures.push_back({key, title, unit, column});
  };
  add("mates", "mates", Percent, Mates);
  add("resignations", "resigned", Percent, Resignations);
  add("flags", "on time", Percent, Flags);
  add("draws", "draws", Percent, Draws);
  add("plies", "plies", Plain, Plies);
  add("opening_entropy", "entropy", Fine, Entropy);
  m.figures.push_back(
      {"entropy_kept", "of predicted", Plain, PlayedEntropy, PredictedEntropy, nullptr, true});
  add("clock_at_move_20", "clock at 20", Fine, ClockAt20);
  const size_t in_table = m.figures.size();
  add("clock_at_end", "clock at the end", Fine, ClockAtEnd);
  add("distinct_openings", "distinct first four plies, for each game", Percent, Distinct);
  add("e4", "1. e4", Percent, E4);
  add("d4", "1. d4", Percent, D4);
  add("other_first_moves", "other first moves", Percent, OtherFirstMove);
  add("takes_mate", "the first mate in one is played", Percent, TakesMate);
  for (Figure& figure : std::span(m.figures).subspan(in_table)) figure.in_table = false;
  m.breakdowns = {{"", "", {"all"}}, {"by_rating", "By rating", {}}, by_speed()};
  for (const GameGroup& group : groups) m.breakdowns[1].groups.push_back(group.name);
  return m;
}

/// The mean of both sides' clocks after this many plies. NaN if the game has none there.
double clock_share_after(const GameRecord& game, int plies) {
  const auto& control = game.info.time_control;
  if (!control || plies < 2 || plies > std::ssize(game.clocks)) return NAN;
  const double both = game.clocks[plies - 1].value_or(NAN) + game.clocks[plies - 2].value_or(NAN);
  return both / 2 / control->expected_seconds();
}

/// All but the columns that depend on other games.
std::vector<double> traits_of(const GameRecord& record) {
  using enum games_columns::Column;
  const auto one_if = [](bool condition) { return condition ? 1.0 : 0.0; };
  std::vector<double> values(ColumnCount, NAN);
  Position position = record.start;
  for (const Move move : record.moves) {
    const Position after = position.after(move);
    if (std::isnan(values[TakesMate]) && has_mate_in_one(position))
      values[TakesMate] = one_if(is_checkmate(after));
    position = after;
  }
  const GameInfo& info = record.info;
  const bool mate = is_checkmate(position);
  const bool draw = info.result == Result::Draw;
  const bool on_time = info.termination == Termination::Time;
  values[Mates] = one_if(mate);
  values[Draws] = one_if(draw);
  values[Resignations] = one_if(!mate && !draw && !on_time);
  values[Flags] = one_if(!mate && !draw && on_time);
  values[Plies] = info.plies;
  const std::string first = to_uci(record.moves[0]);
  values[E4] = one_if(first == "e2e4");
  values[D4] = one_if(first == "d2d4");
  values[OtherFirstMove] = 1 - values[E4] - values[D4];
  values[ClockAt20] = clock_share_after(record, 40);
  values[ClockAtEnd] = clock_share_after(record, info.plies);
  return values;
}

/// So that both sides are described by the same games.
void drop_what_is_unknown(const GameInfo& real, std::vector<double>& values) {
  using enum games_columns::Column;
  if (real.termination == Termination::Unknown || !real.time_control)
    values[Resignations] = values[Flags] = NAN;
  if (!real.has_clocks) values[ClockAt20] = values[ClockAtEnd] = NAN;
}

/// For each game, how many of them begin with its first `plies`.
std::vector<double> games_that_begin_alike(std::span<const GameRecord> games, size_t plies) {
  const auto start_of = [&](const GameRecord& game) {
    std::vector<int> start(std::min(plies, game.moves.size()));
    std::ranges::transform(std::span(game.moves).first(start.size()), start.begin(), &Move::bits);
    return start;
  };
  std::map<std::vector<int>, double> counts;
  for (const GameRecord& game : games) ++counts[start_of(game)];
  std::vector<double> alike(games.size());
  std::ranges::transform(games, alike.begin(),
                         [&](const auto& game) { return counts[start_of(game)]; });
  return alike;
}

/// The entropy and the number of distinct openings are each a mean over the games.
std::vector<std::vector<double>> traits_of_all(std::span<const GameRecord> games) {
  using enum games_columns::Column;
  const std::vector<double> alike = games_that_begin_alike(games, kComparedOpeningPlies);
  const std::vector<double> alike_at_first = games_that_begin_alike(games, 4);
  std::vector<std::vector<double>> rows;
  for (size_t i = 0; i < games.size(); ++i) {
    std::vector<double>& values = rows.emplace_back(traits_of(games[i]));
    values[Entropy] = std::log(static_cast<double>(games.size()) / alike[i]);
    values[Distinct] = 1 / alike_at_first[i];
  }
  return rows;
}

}  // namespace

GamesComparison compare_whole_games(std::span<const std::unique_ptr<Predictor>> models,
                                    std::span<const GameGroup> groups, const Sampling& sampling,
                                    uint64_t seed, int threads) {
  using enum games_columns::Column;
  GamesComparison result = {
      describe_games_measurement(groups), Tally(models.size() + 1, ColumnCount), {}};
  for (const auto& model : models)
    result.measurement.subjects.push_back(
        {model->name(), report_policy(model->move_policy(), sampling)});
  result.measurement.subjects.push_back({"people"});

  size_t total = 0;
  for (const GameGroup& group : groups) total += models.size() * group.games.size();
  Progress progress("playing");
  std::mutex mutex;
  size_t done = 0;
  ThreadPool pool(threads);
  for (size_t group = 0; group < groups.size(); ++group) {
    const std::vector<GameRecord>& real = groups[group].games;
    std::vector<std::vector<std::vector<double>>> rows;  // By subject, game and column.
    for (const auto& model : models) {
      std::vector<GameRecord> games(real.size());
      std::vector<OpeningEntropy> entropies(real.size());
      pool.for_each(real.size(), [&](size_t i) {
        const uint64_t own_seed = Random(Random(seed, group).next(), i).next();
        games[i] = play_whole_game(*model, real[i].info, sampling, own_seed);
        entropies[i] =
            opening_entropy(*model, real[i].info, sampling, kComparedOpeningPlies, own_seed);
        const std::scoped_lock lock(mutex);
        progress.update(static_cast<double>(++done) / static_cast<double>(total), "");
      });
      rows.push_back(traits_of_all(games));
      for (size_t i = 0; i < real.size(); ++i) {
        rows.back()[i][PlayedEntropy] = entropies[i].played;
        rows.back()[i][PredictedEntropy] = entropies[i].predicted;
      }
      std::ranges::move(games, std::back_inserter(result.played));
    }
    rows.push_back(traits_of_all(real));

    for (size_t i = 0; i < real.size(); ++i) {
      std::vector<Observation> seen;
      for (auto& subject : rows) {
        drop_what_is_unknown(real[i].info, subject[i]);
        seen.push_back({seen.size(),
                        subject[i],
                        {{0, 0}, {1, group}, {2, static_cast<size_t>(real[i].info.speed)}}});
      }
      result.tally.add_game(seen);
    }
  }
  return result;
}

}  // namespace hunch
