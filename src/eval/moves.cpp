#include "eval/moves.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hunch {

void MoveMatching::add(const Prediction& prediction, Move played) {
  const auto found = std::ranges::find(prediction.moves, played, &MovePrediction::move);
  const auto rank = found - prediction.moves.begin();
  ++positions;
  top1 += rank < 1 ? 1 : 0;
  top5 += rank < 5 ? 1 : 0;
  log_loss -= std::log(std::max(found->p, std::numeric_limits<double>::min()));
}

void MoveMatching::add(const MoveMatching& other) {
  positions += other.positions;
  top1 += other.top1;
  top5 += other.top5;
  log_loss += other.log_loss;
}

Json MoveMatching::to_json() const {
  const auto mean = [&](auto sum) {
    return positions == 0 ? Json()
                          : Json(static_cast<double>(sum) / static_cast<double>(positions));
  };
  return {{"positions", positions},
          {"top1", mean(top1)},
          {"top5", mean(top5)},
          {"log_loss", mean(log_loss)}};
}

PlyRange maia_protocol_plies(const GameRecord& game) {
  constexpr int kOpeningPlies = 10;
  constexpr double kLowClock = 30;
  if (game.info.speed == Speed::Bullet || game.info.speed == Speed::UltraBullet) return {};
  const auto low = std::ranges::find_if(
      game.clocks, [](const auto& clock) { return clock && *clock < kLowClock; });
  return {
      std::max(0, kOpeningPlies - game.start.ply()),
      low == game.clocks.end() ? game.info.plies : static_cast<int>(low - game.clocks.begin()) + 1};
}

MovesReport evaluate_moves(const Predictor& predictor, const Inputs& inputs, const Filter& filter,
                           Part part, int threads) {
  MovesReport report;
  report.import =
      scan_games(inputs, filter, part, threads, [&](const std::vector<GameRecord>& games) {
        MoveMatching all;
        MoveMatching maia;
        for (const GameRecord& record : games) {
          const PlyRange counted = maia_protocol_plies(record);
          Game game(record.start);
          for (int ply = 0; ply < record.info.plies; ++ply) {
            const Prediction prediction = predictor.predict(game, record.context(ply));
            game.play(record.moves[ply]);
            all.add(prediction, record.moves[ply]);
            if (counted.contains(ply)) maia.add(prediction, record.moves[ply]);
          }
        }
        return [&report, all, maia, count = games.size()] {
          report.games += count;
          report.all.add(all);
          report.maia_protocol.add(maia);
        };
      });
  if (report.all.positions == 0) {
    const Counts& skipped = report.import.skipped;
    fail("there is no move to measure{}",
         skipped.empty() ? "" : " (skipped: " + format_counts(skipped) + ")");
  }
  return report;
}

}  // namespace hunch
