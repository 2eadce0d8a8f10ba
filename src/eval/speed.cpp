#include "eval/speed.h"

#include <algorithm>

#include "chess/notation.h"
#include "model/model.h"
#include "model/network.h"
#include "play/policy.h"
#include "runtime/kernels/kernels.h"
#include "util/hash.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

/// Two games that Hunch played against itself.
constexpr std::array<std::string_view, 2> kGames = {
    "e2e4 c7c5 g1f3 b8c6 f1c4 e7e6 d2d3 g8f6 e1g1 f8e7 b1c3 e8g8 c1f4 d7d5 c4b5 a7a6 b5c6 b7c6 "
    "e4e5 f6d7 d3d4 c5d4 f3d4 c6c5 d4f3 c8b7 d1e2 c5c4 f3d4 e7c5 a1d1 d8c7 d4f3 a8d8 f4e3 c5e3 "
    "e2e3 d7c5 a2a4 c5e4 c3e4 d5e4 f3g5 c7e5 b2b4 d8d1 f1d1 b7d5 d1d4 f7f5 f2f4 e5d6 c2c3 h7h6 "
    "g5h3 e6e5 f4e5 d6e5 h3f4 f8d8 d4d5 d8d5 f4d5 e5d5 e3d4 d5d4 c3d4 c4c3 d4d5 c3c2 d5d6 c2c1q "
    "g1f2 c1c6 a4a5 c6d6 ",
    "e2e4 c7c5 g1f3 b8c6 f1c4 e7e6 e1g1 d7d6 d2d3 h7h6 a2a3 f8e7 b2b4 c5b4 a3b4 c6b4 c1a3 b4c6 "
    "b1c3 g8f6 f1e1 c8d7 e4e5 d6e5 f3e5 c6e5 e1e5 e8g8 a3e7 d8e7 c3b5 d7b5 c4b5 f8d8 d3d4 a7a6 "
    "b5c4 b7b5 c4b3 e7b4 c2c3 b4c3 b3c2 c3d4 d1d4 d8d4 a1a5 d4d2 c2b3 d2b2 b3d1 b2b1 e5e1 b5b4 "
    "a5a4 a6a5 a4a2 b4b3 a2a3 b3b2 a3a2 f6d5 d1b3 b1e1 ",
};

}  // namespace

std::vector<Game> benchmark_games(size_t batch) {
  constexpr int kEvery = 3;
  std::vector<Game> games;
  for (const std::string_view moves : kGames) {
    Game game;
    game.play_text(moves);
    while (game.plies() > 0) {
      game.undo();
      if (game.plies() % kEvery == 0) games.push_back(game);
    }
  }
  for (size_t next = 0; games.size() % batch != 0; ++next) games.push_back(games[next]);
  return games;
}

std::string move_signature(const Model& model) {
  const auto predictor = make_predictor(model, "", {Precision::Fp32});
  std::string moves;
  for (const Game& game : benchmark_games())
    moves += to_uci(predictor->estimate(game, benchmark_context()).moves[0].move);
  return to_hex(hash_bytes(moves));
}

Context benchmark_context() { return {kDefaultElo, kDefaultElo, TimeControl{180, 2}, 120, 120}; }

std::vector<double> time_in_turn(std::span<const std::function<void()>> tasks, double seconds) {
  for (const auto& task : tasks) task();
  std::vector<std::vector<double>> samples(tasks.size());
  // With time to spare, a median has at least three samples behind it, unless a task is so slow
  // that it would leave the others none.
  const size_t least_rounds = seconds >= 5 ? 3 : 1;
  const Stopwatch total;
  for (size_t round = 0; round < least_rounds || total.seconds() < seconds; ++round) {
    for (size_t i = 0; i < tasks.size(); ++i) {
      if (round > 0 && samples[i][0] > seconds / 2) continue;
      const Stopwatch stopwatch;
      tasks[i]();
      samples[i].push_back(stopwatch.seconds());
    }
  }

  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

PeakLoop::PeakLoop(Precision precision) {
  const auto loop = [precision] {
    float sink = 1;
    return default_kernels().peak_loop(precision, 250'000, &sink);
  };
  task = loop;
  operations = loop();
}

double benchmark_flops(const Model& model, std::span<const Game> games) {
  const auto encoder = make_encoder(model.spec);
  const Graph graph = build_network(model.spec, *encoder).for_play();
  int64_t flops = 0;
  for (const Game& game : games) {
    const Position& position = game.position();
    flops += graph.flops(
        sizes_of_position(*encoder, MoveList(position).size(), count(position.occupied())));
  }
  return static_cast<double>(flops);
}

}  // namespace hunch
