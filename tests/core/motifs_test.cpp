#include "chess/movegen.h"
#include "chess/notation.h"
#include "model/squares/forces.h"
#include "support/support.h"
#include "train/examples/mirror.h"

namespace hunch {
namespace {

Position position_of(std::string_view fen) { return game_of("", fen).position(); }

Square at(std::string_view name) { return square_at(name[0] - 'a', name[1] - '1'); }

TEST(Forces, FindAForkUnlessItsSquareIsGuarded) {
  const Force open = find_forces(position_of("r3k3/8/8/3N4/8/8/8/4K3 w - -"))[White];
  EXPECT_EQ(open.safe_forks(), bit(at("c7")));
  EXPECT_EQ(open.safe_checks(), bit(at("c7")) | bit(at("f6")));

  const Force guarded = find_forces(position_of("r2bk3/8/8/3N4/8/8/8/4K3 w - -"))[White];
  EXPECT_TRUE(has(guarded.forks[Knight], at("c7")));
  EXPECT_EQ(guarded.safe_forks() | guarded.safe_checks(), 0U);
}

TEST(Forces, FindAnOverloadedDefender) {
  // The queen alone holds both the knight and the bishop.
  const Position position = position_of("7k/3q3p/8/1n3b2/8/8/7K/1R3R2 w - -");
  const Duty duty(position, find_forces(position), at("d7"));
  EXPECT_EQ(duty.pieces, 2);
  EXPECT_EQ(duty.dearest, 3);
  EXPECT_EQ(Duty(position, find_forces(position), at("h7")).pieces, 0);
}

TEST(Forces, FindATrappedPiece) {
  const auto ways_out = [](std::string_view fen) {
    const Position position = position_of(fen);
    return retreats(position, find_forces(position), at("a7"));
  };
  EXPECT_EQ(ways_out("2k5/B1p5/1p6/8/8/8/8/4K3 w - -"), 0U);
  EXPECT_EQ(ways_out("2k5/B7/1p6/8/8/8/8/4K3 w - -"), bit(at("b6")));
}

TEST(Forces, KnowTheSquareOfAPawn) {
  EXPECT_TRUE(outruns_king(position_of("8/8/8/5k2/P7/8/8/K7 w - -"), White, at("a4")));
  EXPECT_FALSE(outruns_king(position_of("8/8/8/5k2/P7/8/8/K7 b - -"), White, at("a4")));
}

TEST(Mirror, KeepsTheGameAndItsMovesOnceNobodyCanCastle) {
  Random random(4);
  int mirrored_games = 0;
  for (int i = 0; i < 100; ++i) {
    const Game game = random_game(random, random.below(150));
    Game image = game;
    const bool could_castle = game.position(std::min(8, game.plies())).castling_rooks() != 0;
    ASSERT_EQ(mirror(image), !could_castle);
    if (could_castle) {
      EXPECT_EQ(image.position().fen(), game.position().fen());
      continue;
    }
    ++mirrored_games;
    EXPECT_EQ(image.position().mirrored().fen(), game.position().fen());
    EXPECT_EQ(image.last_move(7), game.last_move(7).mirrored());
    const MoveList moves(game.position());
    EXPECT_EQ(MoveList(image.position()).size(), moves.size());
    for (const Move move : moves) EXPECT_TRUE(image.position().is_legal(move.mirrored()));
  }
  EXPECT_GT(mirrored_games, 20);
}

TEST(Mirror, MovesALabelAcrossTheBoard) {
  const Label label = {.best = Move(at("b7"), at("a8"), Knight),
                       .moves = {{Move(at("g1"), at("f3")), {30}}}};
  const Label expected = {.best = Move(at("g7"), at("h8"), Knight),
                          .moves = {{Move(at("b1"), at("c3")), {30}}}};
  EXPECT_EQ(mirrored(label), expected);
}

}  // namespace
}  // namespace hunch
