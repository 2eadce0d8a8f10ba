#include "train/labelling/position_finder.h"

#include "play/sampling.h"
#include "util/hash.h"

namespace hunch {
namespace {

/// The games' positions are taken in blocks of this many neighbours, and a model plays on for at
/// most as many plies.
constexpr int kBlockPlies = 64;

uint64_t blocks_in(const Selection& games) {
  return (games.positions() + kBlockPlies - 1) / kBlockPlies;
}

}  // namespace

PositionFinder::PositionFinder(const Selection& games, uint64_t seed, ThreadPool& pool)
    : games_(games), seed_(seed), pool_(pool) {}

void PositionFinder::add_from_games(size_t count, uint64_t& cursor) {
  cursor +=
      take(count, cursor, blocks_in(games_), [&](uint64_t number) { return read_block(number); });
}

void PositionFinder::add_from_play(size_t count, const Predictor& player, double temperature,
                                   uint64_t round) {
  const uint64_t seed = Random(~seed_, round).next();
  take(count, 0, count, [&](uint64_t number) {
    return std::vector{play_on(player, temperature, Random(seed, number))};
  });
}

uint64_t PositionFinder::take(size_t count, uint64_t first, uint64_t most, const Maker& make) {
  uint64_t used = 0;
  while (count > 0 && used < most) {
    // None gives more than a block, so all of these are needed.
    std::vector<std::vector<Stretch>> made(
        std::min((count + kBlockPlies - 1) / kBlockPlies, most - used));
    pool_.for_each(made.size(), [&](size_t i) { made[i] = make(first + used + i); });
    used += made.size();
    for (std::vector<Stretch>& stretches : made) {
      for (Stretch& stretch : stretches) count -= keep_new(std::move(stretch), count);
    }
  }
  return used;
}

size_t PositionFinder::keep_new(Stretch stretch, size_t count) {
  Game game(stretch.game.start);
  for (const int ply : stretch.plies) {
    if (stretch.wanted.size() == count) break;
    game.follow(stretch.game.moves, ply);
    if (seen_.insert(hash_bytes(game.position().without_counters().fen())).second)
      stretch.wanted.push_back(ply);
  }
  const size_t found = stretch.wanted.size();
  if (found > 0) stretches_.push_back(std::move(stretch));
  return found;
}

std::vector<Stretch> PositionFinder::read_block(uint64_t number) const {
  const uint64_t blocks = blocks_in(games_);
  const uint64_t first =
      kBlockPlies * shuffled_index(number % blocks, blocks, Random(seed_, number / blocks).next());
  const uint64_t end = std::min(first + kBlockPlies, games_.positions());
  if (number % 256 == 0) games_.limit_resident_pages();
  std::vector<Stretch> stretches;
  for (uint64_t index = first; index < end;) {
    Stretch& stretch = stretches.emplace_back();
    const GameRecord& game = stretch.game;
    const int start = games_.read_position(index, stretch.game);
    for (int place = 0; place < games_.positions_of(game) && index < end; ++place) {
      if (games_.ply_of(game, place) < start) continue;
      stretch.plies.push_back(games_.ply_of(game, place));
      ++index;
    }
  }
  return stretches;
}

Stretch PositionFinder::play_on(const Predictor& player, double temperature, Random random) const {
  GameRecord source;
  const int start = games_.read_position(random.next() % games_.positions(), source);
  Stretch stretch;
  GameRecord& record = stretch.game;
  record.start = source.start;
  record.moves.assign(source.moves.begin(), source.moves.begin() + start);
  Game game(record.start);
  game.follow(record.moves, start);
  const int last = std::min<int>(start + kBlockPlies, kMaxGamePlies);
  while (game.plies() < last && !game.outcome(true)) {
    stretch.plies.push_back(game.plies());
    const Prediction prediction = player.predict(game, {});
    record.moves.push_back(sample_move(prediction, {temperature}, random).move);
    game.play(record.moves.back());
  }
  record.info.plies = game.plies();
  return stretch;
}

}  // namespace hunch
