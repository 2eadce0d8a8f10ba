#include "practice/difficulty.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "chess/exchange.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "util/embedded.h"
#include "util/error.h"

namespace hunch {
namespace {

constexpr std::array kAskedRatings = {900, 1500, 2100, 2700};

/// How unlikely one model finds the solver's moves, in nats.
struct Surprise {
  double total = 0;
  double first = 0;
  double largest = 0;
  /// That of not playing them, which tells the obvious from the merely likely.
  double log_odds = 0;

  void add(double p, bool is_first) {
    constexpr double kLeast = 1e-4;
    const double nats = -std::log(std::max(p, kLeast));
    total += nats;
    if (is_first) first = nats;
    largest = std::max(largest, nats);
    log_odds = std::log(std::expm1(total) + kLeast);
  }
};

/// Any mate solves a puzzle that ends in one.
double chance_of_solving(const Prediction& prediction, const Position& position, Move solution) {
  const bool mates = is_checkmate(position.after(solution));
  double p = 0;
  for (const MovePrediction& each : prediction.moves)
    p += each.move == solution || (mates && is_checkmate(position.after(each.move))) ? each.p : 0;
  return p;
}

/// Whether the move checks, captures, is quiet, wins material, gives it up, or goes backwards.
std::array<double, 6> kinds_of(const Position& position, Move move) {
  const bool checks = position.after(move).in_check();
  const bool captures = position.captured_by(move) != NoPiece;
  const int exchange = Exchanges(position).of_move(move);
  const Move own = move.relative_to(position.turn());
  const auto one_if = [](bool holds) { return holds ? 1.0 : 0.0; };
  return {
      one_if(checks),       one_if(captures),     one_if(!checks && !captures),
      one_if(exchange > 0), one_if(exchange < 0), one_if(rank_of(own.to()) < rank_of(own.from()))};
}

}  // namespace

std::vector<double> DifficultyModels::traits(const Game& game,
                                             std::span<const Move> solution) const {
  std::array<Surprise, kAskedRatings.size() + 1> surprises{};
  std::array<double, 6> kinds{};
  double steps = 0;
  double first_value = 0;
  Game line = game;
  for (size_t ply = 0; ply < solution.size(); line.play(solution[ply++])) {
    if (ply % 2 == 1) continue;
    std::array<Query, kAskedRatings.size()> queries;
    std::array<Prediction, surprises.size()> predictions;
    for (size_t i = 0; i < queries.size(); ++i)
      queries[i] = {&line, {kAskedRatings[i], kAskedRatings[i]}, false};
    human.predict(queries, std::span(predictions).first(queries.size()));
    predictions.back() = strong.estimate(line, {});
    for (size_t i = 0; i < surprises.size(); ++i)
      surprises[i].add(chance_of_solving(predictions[i], line.position(), solution[ply]), ply == 0);
    if (ply == 0) first_value = predictions.back().wdl.value_or(Wdl{}).expected_score();
    std::ranges::transform(kinds, kinds_of(line.position(), solution[ply]), kinds.begin(),
                           std::plus());
    ++steps;
  }

  const Position& start = game.position();
  const double lead = material(start, start.turn()) - material(start, ~start.turn());
  const double mates = is_checkmate(line.position()) ? 1 : 0;
  std::vector<double> traits = {1,
                                std::log(steps),
                                1 / steps,
                                mates,
                                mates * std::log(steps),
                                first_value,
                                count(start.occupied()) / 32.0,
                                std::log(MoveList(start).size()),
                                start.in_check() ? 1.0 : 0.0,
                                std::tanh(lead / 5)};
  for (const double kind : kinds_of(start, solution[0])) traits.push_back(kind);
  for (const double kind : kinds) traits.push_back(std::log1p(kind));
  for (const auto& [total, first, largest, log_odds] : surprises) {
    traits.insert(traits.end(), {std::log1p(total), std::log1p(first), std::log1p(largest),
                                 log_odds, std::log1p(total) / steps, std::log1p(total) * mates});
  }
  return traits;
}

Json DifficultyModels::describe(const Game& game, std::span<const Move> solution,
                                std::span<const int> elos) const {
  const DifficultyFit& fit = DifficultyFit::shipped();
  const double rating = std::round(fit.rating(traits(game, solution)));
  Json json = {{"fen", game.position().fen()},
               {"solution", Json::array()},
               {"rating", std::lround(rating)},
               {"error", std::lround(fit.error)},
               {"by_elo", Json::array()}};
  Position position = game.position();
  for (const Move move : solution) {
    json["solution"].push_back(to_san(position, move));
    position.play(move);
  }
  for (const int elo : elos)
    json["by_elo"].push_back({{"elo", elo}, {"chance", fit.chance(rating, elo)}});
  return json;
}

const DifficultyFit& DifficultyFit::shipped() {
  static const DifficultyFit fit = [] {
    const Json json = parse_json(embedded_difficulty()[0].bytes);
    return DifficultyFit{json.at("weights"), json.at("error"), json.at("origin")};
  }();
  return fit;
}

Json DifficultyFit::to_json() const {
  return {{"origin", origin}, {"error", error}, {"weights", weights}};
}

double DifficultyFit::rating(std::span<const double> traits) const {
  // Those of Lichess's puzzles.
  constexpr double kEasiest = 400;
  constexpr double kHardest = 3200;
  if (traits.size() != weights.size()) fail("models/difficulty.json was fitted to other traits");
  return std::clamp(std::inner_product(traits.begin(), traits.end(), weights.begin(), 0.0),
                    kEasiest, kHardest);
}

/// Glicko's formula, by which Lichess rates puzzles, with the fit's error as the deviation.
double DifficultyFit::chance(double rating, double elo) const {
  constexpr double kLogOddsPerPoint = std::numbers::ln10 / 400;
  const double damping =
      1 / std::sqrt(1 + 3 * std::pow(kLogOddsPerPoint * error / std::numbers::pi, 2));
  return 1 / (1 + std::exp(damping * kLogOddsPerPoint * (rating - elo)));
}

}  // namespace hunch
