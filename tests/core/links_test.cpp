#include "model/squares/links.h"

#include <set>

#include "support/support.h"

namespace hunch {
namespace {

std::multiset<int32_t> list_of(const std::vector<int32_t>& lists, int slots, Square square) {
  const auto list = std::span(lists).subspan(static_cast<size_t>(square) * slots, slots);
  std::multiset<int32_t> rows(list.begin(), list.end());
  rows.erase(-1);
  return rows;
}

TEST(Links, ListEachMoveAtBothOfItsSquares) {
  constexpr int32_t kFirst = 70;
  Random random(2);
  for (int i = 0; i < 50; ++i) {
    const Game game = random_game(random, random.below(80));
    const Color mover = game.position().turn();
    const MoveList moves(game.position());
    std::vector<int32_t> departures;
    std::vector<int32_t> arrivals;
    std::vector<int32_t> all;
    list_departures(moves, mover, kFirst, departures);
    list_arrivals(moves, mover, kFirst, arrivals);
    list_moves(moves, kFirst, all);
    for (const Move move : moves) {
      const int32_t row = kFirst + moves.index_of(move);
      EXPECT_EQ(list_of(departures, kDepartureSlots, move.relative_to(mover).from()).count(row),
                1U);
      EXPECT_EQ(list_of(arrivals, kArrivalSlots, move.relative_to(mover).to()).count(row), 1U);
      EXPECT_EQ(list_of(all, kMoveSlots, 0).count(row), 1U);
    }
    for (const auto* lists : {&departures, &arrivals, &all})
      EXPECT_EQ(std::ssize(*lists) - std::ranges::count(*lists, -1), moves.size());
  }
}

TEST(Links, JoinAPieceToWhatItBearsOn) {
  const Game game = game_of("", "r6k/8/8/8/p7/8/8/R6K w - -");
  std::vector<int32_t> contacts;
  list_contacts(BoardView(game), 1, contacts);
  const auto on_a_file = [&](int rank) {
    return list_of(contacts, kContactSlots, square_at(0, rank));
  };
  const auto attacker = [](int rank) { return 2 * (64 + square_at(0, rank)); };
  EXPECT_EQ(on_a_file(3), (std::multiset{attacker(0), attacker(7)}));
  EXPECT_EQ(on_a_file(4), std::multiset{attacker(7)});
  EXPECT_EQ(on_a_file(0), (std::multiset{attacker(3) + 1, 2 * (64 + square_at(7, 0)) + 1}));
}

TEST(Links, KeepToTheirSlotsAmongManyQueens) {
  const Game game = game_of("", "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -");
  const MoveList moves(game.position());
  ASSERT_GT(moves.size(), kMoveSlots);
  std::vector<int32_t> all;
  list_moves(moves, 0, all);
  EXPECT_EQ(std::ssize(list_of(all, kMoveSlots, 0)), kMoveSlots);
  EXPECT_EQ(std::ssize(all), kMoveSlots);
}

}  // namespace
}  // namespace hunch
