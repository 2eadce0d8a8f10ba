#include "data/test_set.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <memory>
#include <queue>

#include "data/bands.h"
#include "data/game_codec.h"
#include "util/hash.h"
#include "util/random.h"

namespace hunch {
namespace {

enum class Stratum : uint8_t { Uniform, Band, Game };

/// A position in the draw, which the lowest lots win.
struct Ticket {
  uint64_t lot;
  uint64_t game;
  int ply;
  std::shared_ptr<const std::string> record;

  bool operator<(const Ticket& other) const { return lot < other.lot; }
};

class Draw {
 public:
  Draw(const Filter& filter, const SampleSettings& settings)
      : filter_(filter),
        settings_(settings),
        by_(static_cast<Stratum>(
            index_of_name("way to sample", settings.by,
                          std::array<std::string_view, 3>{"uniform", "band", "game"}))) {
    if (by_ == Stratum::Band && settings.positions == 0)
      fail("--by band needs --positions, the number for each band");
  }

  void add(const GameRecord& game) {
    std::string bytes;
    encode_game(game, bytes);
    const uint64_t seed = hash_bytes(bytes, settings_.seed);
    const auto lot = [&](int ply) { return Random(seed, ply).next(); };

    std::vector<int> plies;
    for (int ply = 0; ply < game.info.plies; ++ply) {
      const bool marked = !game.marked_plies || std::ranges::binary_search(*game.marked_plies, ply);
      if (marked && filter_.keeps_moves_of(game.info, game.mover(ply))) plies.push_back(ply);
    }
    if (by_ == Stratum::Game && std::ssize(plies) > settings_.per_game) {
      std::ranges::sort(plies, {}, lot);
      plies.resize(settings_.per_game);
      std::ranges::sort(plies);
    }
    if (plies.empty()) return;
    if (settings_.positions == 0) {
      whole_.push_back({std::move(bytes), std::move(plies)});
      return;
    }

    const auto record = std::make_shared<const std::string>(std::move(bytes));
    for (const int ply : plies) {
      auto& drawn = drawn_[by_ == Stratum::Band ? rating_band(game.info.elo[game.mover(ply)]) : 0];
      // By game, the lot is the game's: its plies' lots would favour long games.
      const uint64_t own = by_ == Stratum::Game ? lot(-1) : lot(ply);
      if (std::ssize(drawn) == settings_.positions) {
        if (own >= drawn.top().lot) continue;
        drawn.pop();
      }
      drawn.push({own, games_, ply, record});
    }
    ++games_;
  }

  std::vector<TestGame> finish() {
    std::map<uint64_t, TestGame> games;
    for (auto& drawn : drawn_) {
      for (; !drawn.empty(); drawn.pop()) {
        TestGame& game = games[drawn.top().game];
        game.record = *drawn.top().record;
        game.plies.push_back(drawn.top().ply);
      }
    }
    for (auto& [number, game] : games) {
      std::ranges::sort(game.plies);
      whole_.push_back(std::move(game));
    }
    return std::move(whole_);
  }

 private:
  const Filter& filter_;
  const SampleSettings& settings_;
  Stratum by_;
  uint64_t games_ = 0;
  std::vector<TestGame> whole_;
  std::array<std::priority_queue<Ticket>, kBandNames.size()> drawn_;
};

}  // namespace

uint64_t TestSet::positions() const {
  uint64_t count = 0;
  for (const TestGame& game : games) count += game.plies.size();
  return count;
}

std::string TestSet::to_pgn() const {
  std::string text;
  GameRecord record;
  for (const TestGame& game : games) {
    decode_game(game.record, record);
    record.marked_plies = game.plies;
    text += write_pgn(record) + '\n';
  }
  return text;
}

TestSet draw_test_set(const Inputs& inputs, const Filter& filter, Part part,
                      const SampleSettings& settings, int threads) {
  Draw draw(filter, settings);
  ImportReport report =
      scan_games(inputs, filter, part, threads, [&](std::vector<GameRecord>& games) -> Commit {
        return [&draw, all = std::move(games)] {
          for (const GameRecord& game : all) draw.add(game);
        };
      });
  TestSet set{draw.finish(), std::move(report.skipped)};
  if (set.games.empty()) {
    fail("there is no move to measure{}",
         set.skipped.empty() ? "" : " (skipped: " + format_counts(set.skipped) + ")");
  }
  return set;
}

}  // namespace hunch
