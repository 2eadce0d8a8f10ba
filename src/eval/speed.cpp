#include "eval/speed.h"

#include <algorithm>

#include "model/model.h"
#include "model/network.h"
#include "runtime/kernels/kernels.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

/// Games of the `human` model against itself.
constexpr std::array<std::string_view, 2> kGames = {
    "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6",
    "d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O",
};

}  // namespace

std::vector<Game> benchmark_games() {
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
  return games;
}

Context benchmark_context() { return {kDefaultElo, kDefaultElo, TimeControl{180, 2}, 120, 120}; }

std::vector<double> time_in_turn(std::span<const std::function<void()>> tasks, double seconds) {
  for (const auto& task : tasks) task();
  std::vector<std::vector<double>> samples(tasks.size());
  const Stopwatch total;
  do {
    for (size_t i = 0; i < tasks.size(); ++i) {
      const Stopwatch stopwatch;
      tasks[i]();
      samples[i].push_back(stopwatch.seconds());
    }
  } while (total.seconds() < seconds);

  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

PeakLoop::PeakLoop() {
  const auto loop = [] {
    float sink = 1;
    return default_kernels().peak_loop(500'000, &sink);
  };
  task = loop;
  operations = loop();
}

double benchmark_flops(const Model& model, std::span<const Game> games) {
  const Graph graph = build_network(model.spec, *make_encoder(model.spec)).for_play();
  int64_t flops = 0;
  for (const Game& game : games)
    flops += graph.flops({.batch = 1, .moves = MoveList(game.position()).size()});
  return static_cast<double>(flops);
}

}  // namespace hunch
