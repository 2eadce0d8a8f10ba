#include "data/selection/game_sketch.h"

#include <algorithm>
#include <bit>

#include "data/store/game_codec.h"
#include "util/random.h"

namespace hunch {
namespace {

constexpr uint64_t kMostGames = 1 << 17;
constexpr uint64_t kBytesPerGame = 2;
constexpr int kBitsSet = 8;
/// The first byte has this bit if the hash is GameHash::Identity. Its lower bits hold n, and the
/// sketch covers one game in 2^n.
constexpr int kByIdentity = 64;

/// Calls visit(byte, mask) for each of the game's bits. False if the sketch does not cover it.
bool for_each_bit(std::string_view sketch, uint64_t hash, auto&& visit) {
  Random random(hash);
  if (std::countr_zero(random.next()) < (sketch[0] & (kByIdentity - 1))) return false;
  for (int i = 0; i < kBitsSet; ++i) {
    const uint64_t bit = random.next() % (8 * (sketch.size() - 1));
    visit(1 + bit / 8, static_cast<char>(1 << bit % 8));
  }
  return true;
}

double share_found(std::string_view sketch, const TestSet& set, auto&& hash_of) {
  double covered = 0;
  double found = 0;
  for (const TestGame& game : set.games) {
    bool all = true;
    const auto check = [&](size_t byte, char mask) { all = all && (sketch[byte] & mask) != 0; };
    if (!for_each_bit(sketch, hash_of(game.record), check)) continue;
    ++covered;
    found += all ? 1 : 0;
  }
  // The share must be well above the rate of false hits. A single hit counts only in a tiny set.
  constexpr double kLeastShare = 0.01;
  return found > kLeastShare * covered && (found > 1 || covered < 10) ? found / covered : 0;
}

std::string without_clocks(std::string_view record) {
  GameRecord game;
  decode_game(record, game);
  game.clocks.clear();
  game.info.has_clocks = false;
  std::string bytes;
  encode_game(game, bytes);
  return bytes;
}

}  // namespace

std::string make_sketch(const Selection& games, GameHash hash) {
  const int halvings = std::bit_width(games.games() / kMostGames);
  std::string sketch(64 + kBytesPerGame * (games.games() >> halvings), '\0');
  sketch[0] = static_cast<char>(halvings | (hash == GameHash::Identity ? kByIdentity : 0));
  games.for_each_record([&](std::string_view record) {
    for_each_bit(sketch, hash_game(record, hash),
                 [&](size_t byte, char mask) { sketch[byte] |= mask; });
  });
  return sketch;
}

double share_in_sketch(std::string_view sketch, const TestSet& set) {
  if (sketch.size() < 2) return 0;
  if ((sketch[0] & kByIdentity) != 0) return share_found(sketch, set, game_identity);
  // Such a sketch knows a game only in the form that it was trained on. Clocks that the test set
  // adds can be taken off again, but clocks that it lacks cannot be guessed.
  const auto as_given = [](std::string_view record) { return hash_game(record, GameHash::Bytes); };
  const auto bare = [&](std::string_view record) { return as_given(without_clocks(record)); };
  return std::max(share_found(sketch, set, as_given), share_found(sketch, set, bare));
}

}  // namespace hunch
