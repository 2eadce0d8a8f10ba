#include "data/selection/test_set.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <memory>
#include <queue>

#include "data/records/bands.h"
#include "data/store/game_codec.h"
#include "util/hash.h"
#include "util/os/system.h"
#include "util/random.h"

namespace hunch {
namespace {

enum class Stratum : uint8_t { Uniform, Band, Game };

/// Each position gets a random rank, and the sample keeps those with the lowest.
struct DrawnPosition {
  uint64_t rank;
  uint64_t game;
  int ply;
  std::shared_ptr<const TestGame> whole;

  bool operator<(const DrawnPosition& other) const { return rank < other.rank; }
};

class PositionSample {
 public:
  PositionSample(const Filter& filter, const SampleSettings& settings,
                 const std::function<void(TestGame)>& visit)
      : filter_(filter),
        settings_(settings),
        visit_(visit),
        by_(static_cast<Stratum>(
            index_of_name("way to sample", settings.by,
                          std::array<std::string_view, 3>{"uniform", "band", "game"}))) {
    if (by_ == Stratum::Band && settings.positions == 0)
      fail("--by band needs --positions, the number for each band");
  }

  void add(const GameRecord& game) {
    std::string bytes;
    encode_game(game, bytes);
    const uint64_t seed = hash_bytes(game_bytes(bytes), settings_.seed);
    const auto rank = [&](int ply) { return Random(seed, ply).next(); };

    std::vector<int> plies;
    const bool by_labels = game.info.goes_by_labels(filter_.settings().labelled);
    for (int place = 0; place < game.info.positions(by_labels); ++place) {
      const int ply = by_labels ? game.labels[place].ply : place;
      const bool marked = !game.marked_plies || std::ranges::binary_search(*game.marked_plies, ply);
      if (marked && filter_.keeps_moves_of(game.info, game.mover(ply))) plies.push_back(ply);
    }
    if (by_ == Stratum::Game && std::ssize(plies) > settings_.per_game) {
      std::ranges::sort(plies, {}, rank);
      plies.resize(settings_.per_game);
      std::ranges::sort(plies);
    }
    if (plies.empty()) return;
    if (settings_.positions == 0) {
      visit_({std::move(bytes), std::move(plies), game.origin});
      return;
    }

    const Bands bands{settings_.band_width};
    const auto whole =
        std::make_shared<const TestGame>(TestGame{std::move(bytes), {}, game.origin});
    for (const int ply : plies) {
      auto& drawn = drawn_[by_ == Stratum::Band ? bands.of(game.info.elo[game.mover(ply)]) : 0];
      // A sample by game ranks whole games, since ranking their plies would favour long ones.
      const uint64_t own = by_ == Stratum::Game ? rank(-1) : rank(ply);
      if (std::ssize(drawn) == settings_.positions) {
        if (own >= drawn.top().rank) continue;
        drawn.pop();
      }
      drawn.push({own, games_, ply, whole});
    }
    ++games_;
  }

  void finish() {
    std::map<uint64_t, TestGame> games;
    for (auto& [band, drawn] : drawn_) {
      for (; !drawn.empty(); drawn.pop()) {
        const DrawnPosition& top = drawn.top();
        games.try_emplace(top.game, *top.whole).first->second.plies.push_back(top.ply);
      }
    }
    for (auto& [number, game] : games) {
      std::ranges::sort(game.plies);
      visit_(std::move(game));
    }
  }

 private:
  const Filter& filter_;
  const SampleSettings& settings_;
  const std::function<void(TestGame)>& visit_;
  Stratum by_;
  uint64_t games_ = 0;
  std::map<size_t, std::priority_queue<DrawnPosition>> drawn_;
};

}  // namespace

void TestGame::decode(GameRecord& game) const {
  decode_game(record, game);
  game.origin = origin;
}

uint64_t TestSet::positions() const {
  uint64_t count = 0;
  for (const TestGame& game : games) count += game.plies.size();
  return count;
}

std::string TestSet::to_pgn() const {
  std::string text;
  GameRecord record;
  for (const TestGame& game : games) {
    game.decode(record);
    record.marked_plies = game.plies;
    text += write_pgn(record) + '\n';
  }
  return text;
}

void TestSet::require_games(std::string_view purpose) const {
  if (labelled > 0) fail("{} needs games, and these are labelled positions or puzzles", purpose);
}

Counts PositionChoice::scan(const std::function<void(TestGame)>& visit) const {
  const Filter keep(filter);
  PositionSample positions(keep, sample, visit);
  ImportReport report = scan_games(
      Inputs::resolve(inputs), keep, static_cast<Part>(index_of_name("part", part, kPartNames)),
      thread_count(threads), [&](std::vector<GameRecord>& games) -> Commit {
        return [&positions, all = std::move(games)] {
          for (const GameRecord& game : all) positions.add(game);
        };
      });
  positions.finish();
  return std::move(report.skipped);
}

Counts PositionChoice::scan_some_games(int count,
                                       const std::function<void(TestGame)>& visit) const {
  // By random rank, and then by place in the input.
  std::map<std::pair<uint64_t, uint64_t>, TestGame> drawn;
  uint64_t place = 0;
  Counts skipped = scan([&](TestGame game) {
    const uint64_t rank = hash_bytes(game_bytes(game.record), sample.seed);
    drawn.emplace(std::pair{rank, place++}, std::move(game));
    if (std::ssize(drawn) > count) drawn.erase(std::prev(drawn.end()));
  });
  std::map<uint64_t, TestGame> in_order;
  for (auto& [key, game] : drawn) in_order.emplace(key.second, std::move(game));
  for (auto& [number, game] : in_order) visit(std::move(game));
  return skipped;
}

TestSet PositionChoice::draw() const {
  TestSet set;
  GameInfo info;
  set.skipped = scan([&](TestGame game) {
    decode_info(game.record, info);
    set.labelled += info.goes_by_labels(filter.labelled) ? 1 : 0;
    set.games.push_back(std::move(game));
  });
  if (set.games.empty()) {
    fail("there is no move to measure{}",
         set.skipped.empty() ? "" : " (skipped: " + format_counts(set.skipped) + ")");
  }
  return set;
}

}  // namespace hunch
