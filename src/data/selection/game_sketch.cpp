#include "data/selection/game_sketch.h"

#include <bit>

#include "data/store/game_codec.h"
#include "util/hash.h"
#include "util/random.h"

namespace hunch {
namespace {

constexpr uint64_t kMostGames = 1 << 17;
constexpr uint64_t kBytesPerGame = 2;
constexpr int kBitsSet = 8;

/// Calls visit(byte, mask) for each of the game's bits. False if the game is not among those that
/// the sketch covers: one in 2^n, where n is its first byte.
bool for_each_bit(std::string_view sketch, std::string_view record, auto&& visit) {
  Random random(hash_bytes(game_bytes(record)));
  if (sketch.size() < 2 || std::countr_zero(random.next()) < sketch[0]) return false;
  for (int i = 0; i < kBitsSet; ++i) {
    const uint64_t bit = random.next() % (8 * (sketch.size() - 1));
    visit(1 + bit / 8, static_cast<char>(1 << bit % 8));
  }
  return true;
}

}  // namespace

std::string make_sketch(const Selection& games) {
  const int halvings = std::bit_width(games.games() / kMostGames);
  std::string sketch(64 + kBytesPerGame * (games.games() >> halvings), '\0');
  sketch[0] = static_cast<char>(halvings);
  games.for_each_record([&](std::string_view record) {
    for_each_bit(sketch, record, [&](size_t byte, char mask) { sketch[byte] |= mask; });
  });
  return sketch;
}

std::optional<bool> sketch_contains(std::string_view sketch, std::string_view record) {
  bool all = true;
  if (!for_each_bit(sketch, record,
                    [&](size_t byte, char mask) { all = all && (sketch[byte] & mask) != 0; })) {
    return std::nullopt;
  }
  return all;
}

}  // namespace hunch
