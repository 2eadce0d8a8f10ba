#include <algorithm>
#include <sstream>

#include "chess/exchange.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "support/support.h"
#include "util/text.h"

namespace hunch {
namespace {

constexpr std::string_view kBusyFen =
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

TEST(Perft, MatchesThePublishedCounts) {
  EXPECT_EQ(perft(Position::start(), 5), 4'865'609U);
  EXPECT_EQ(perft(Position::from_fen(kBusyFen), 4), 4'085'603U);
  EXPECT_EQ(perft(Position::from_fen("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"), 5), 674'624U);
}

void check_perft_files(const fs::path& data, uint64_t most_nodes) {
  int checked = 0;
  for (const auto& entry : fs::directory_iterator(data / "rules")) {
    std::istringstream lines(read_file(entry.path()));
    for (std::string line; std::getline(lines, line) && !trim(line).empty();) {
      std::istringstream fields(line);
      std::string fen;
      std::getline(fields, fen, ';');
      for (std::string field; std::getline(fields, field, ';') && !trim(field).empty();) {
        const auto words = split_words(field);
        const uint64_t nodes = parse_number<uint64_t>(words.at(1)).value();
        if (nodes > most_nodes) continue;
        ASSERT_EQ(perft(Position::from_fen(fen), parse_number<int>(words[0].substr(1)).value()),
                  nodes)
            << fen;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 2000);
}

TEST(Perft, MatchesTheRealFiles) {
  REQUIRE_TEST_DATA(data);
  check_perft_files(data, 2'000'000);
}

TEST(SlowPerft, MatchesTheRealFilesAtEveryDepth) {
  REQUIRE_TEST_DATA(data);
  check_perft_files(data, UINT64_MAX);
}

TEST(Rules, IsLegalAgreesWithTheGeneratorOnEveryBitPattern) {
  Random random(1);
  std::vector<Position> positions = {Position::from_fen(kBusyFen),
                                     Position::from_fen("r3k2r/1P6/8/2pP4/8/8/8/R3K2R w KQkq c6")};
  for (int i = 0; i < 60; ++i)
    positions.push_back(random_game(random, random.below(200)).position());
  for (const Position& position : positions) {
    const MoveList moves(position);
    for (int bits = 0; bits < 65536; ++bits) {
      const Move move = Move::from_bits(bits);
      ASSERT_EQ(position.is_legal(move), moves.index_of(move) >= 0)
          << position.fen() << " " << bits;
    }
  }
}

TEST(Rules, FenSanUciAndMirroringRoundTrip) {
  Random random(2);
  for (int i = 0; i < 500; ++i) {
    const Position position = random_game(random, random.below(250)).position();
    ASSERT_EQ(Position::from_fen(position.fen()), position);
    ASSERT_EQ(position.relative_to(Black).relative_to(Black), position);
    const MoveList moves(position);
    for (const Move move : moves) {
      ASSERT_EQ(parse_move(position, to_san(position, move)), move) << position.fen();
      ASSERT_EQ(parse_move(position, to_uci(move)), move) << position.fen() << to_uci(move);
      ASSERT_TRUE(position.relative_to(Black).is_legal(move.relative_to(Black)));
    }
    const bool mate =
        std::ranges::any_of(moves, [&](Move move) { return is_checkmate(position.after(move)); });
    ASSERT_EQ(has_mate_in_one(position), mate) << position.fen();
    for (const int enough : {1, 5, 30})
      ASSERT_EQ(count_moves(position, enough), std::min(enough, moves.size()));
  }
}

TEST(Rules, ABoardFullOfQueensFitsTheMoveList) {
  EXPECT_GT(MoveList(Position::from_fen("QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -")).size(),
            256);
}

TEST(Fen, RefusesImpossiblePositionsWithTheReason) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"8/8/8/8/8/8/8/4K3 w - - 0 1", "Black has no king"},
      {"4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "White has 2 kings"},
      {"P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "pawn on a back rank, at a8"},
      {"4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "Black is in check but it is White's move"},
      {"8/8/8/8/8/8/4k3/4K3 w - - 0 1", "in check"},
      {"4k3/8/8/8/8/8/4K3 w - - 0 1", "7 ranks"},
      {"4k4/8/8/8/8/8/8/4K3 w - - 0 1", "rank 8 has 9 squares"},
      {"4k3/8/8/8/8/8/8/4K2X w - - 0 1", "'X' is not a piece"},
      {"4k3/8/8/8/8/8/8/4K3 x - - 0 1", "w or b"},
      {"4k3/8/8/8/8/8/8/4K3 w - e9 0 1", "en passant"},
      {"4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"},
      {"nrkbqnbr/pppppppp/8/8/8/8/PPPPPPPP/NRKBQNBR w HBhb - 0 1", "Chess960"}};
  for (const auto& bad : cases)
    EXPECT_ERROR(Position::from_fen(bad.first), bad.second) << bad.first;
}

TEST(Fen, CastlingGivesUpBothRights) {
  EXPECT_EQ(game_of("O-O O-O-O", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -").position().fen(),
            "2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2");
}

TEST(Fen, DropsRightsThatTheBoardDoesNotBack) {
  EXPECT_EQ(Position::from_fen("4k3/8/8/8/8/8/8/4K3 w K e6").fen(),
            "4k3/8/8/8/8/8/8/4K3 w - - 0 1");
  EXPECT_EQ(Position::from_fen("4k3/8/8/8/8/8/8/R2K3R w KQ - 3 9").fen(),
            "4k3/8/8/8/8/8/8/R2K3R w - - 3 9");
  // Taking would expose the king along the rank.
  EXPECT_EQ(Position::from_fen("4k3/8/8/K2pP2r/8/8/8/8 w - d6").en_passant(), kNoSquare);
}

std::string read(std::string_view fen, std::string_view text) {
  return to_uci(parse_move(Position::from_fen(fen), text));
}

TEST(Notation, ReadsEverySpellingOfCastling) {
  for (const char* text : {"O-O", "0-0", "o-o", "OO", "O–O", "O-O+", "e1g1", "e1h1"})
    EXPECT_EQ(read(kBusyFen, text), "e1g1");
  for (const char* text : {"O-O-O", "0-0-0", "e1c1", "e1a1"})
    EXPECT_EQ(read(kBusyFen, text), "e1c1");
  EXPECT_ERROR(read("k7/8/8/8/8/8/8/K3R3 w - -", "O-O"), "illegal");
  EXPECT_EQ(read("k7/8/8/8/8/8/8/K3R3 w - -", "e1h1"), "e1h1");
}

TEST(Notation, ReadsMovesAsPeopleWriteThem) {
  for (const char* text : {"Nf3", "nf3", "Ngf3", "Ng1-f3", "g1-f3", "G1F3", "♘f3", "Nf3!?"}) {
    EXPECT_EQ(read(kStartFen, text), "g1f3") << text;
  }
  const char* promotion = "7k/P7/8/3pP3/8/8/8/K7 w - d6";
  for (const char* text : {"a8=N", "a8N", "a8(N)", "a7a8n"})
    EXPECT_EQ(read(promotion, text), "a7a8n");
  for (const char* text : {"exd6", "exd6e.p.", "exd6ep", "ed6"})
    EXPECT_EQ(read(promotion, text), "e5d6");
  EXPECT_ERROR(read(promotion, "a8"), "promote");
  EXPECT_ERROR(read(promotion, "d6"), "illegal");
  EXPECT_ERROR(read(promotion, "hello"), "not a move");

  const char* pawn_or_bishop = "7k/8/8/8/8/2n5/1P1B4/K7 w - -";
  EXPECT_EQ(read(pawn_or_bishop, "bxc3"), "b2c3");
  EXPECT_EQ(read(pawn_or_bishop, "Bxc3"), "d2c3");
  EXPECT_EQ(read(pawn_or_bishop, "be3"), "d2e3");
  EXPECT_EQ(read(pawn_or_bishop, "B2B4"), "b2b4");
}

TEST(Notation, DisambiguatesAmongLegalMovesOnly) {
  const char* pinned = "4k3/8/8/b7/8/2N5/8/4K1N1 w - - 0 1";
  EXPECT_EQ(to_san(Position::from_fen(pinned), Move(6, 12)), "Ne2");
  EXPECT_EQ(read(pinned, "Nge2"), "g1e2");

  const Position knights = Position::from_fen("7k/8/8/8/4N3/8/N3N3/7K w - - 0 1");
  EXPECT_EQ(to_san(knights, parse_move(knights, "a2c3")), "Nac3");
  EXPECT_EQ(to_san(knights, parse_move(knights, "e4c3")), "N4c3");
  EXPECT_EQ(to_san(knights, parse_move(knights, "e2c3")), "Ne2c3");
  EXPECT_ERROR(parse_move(knights, "Nec3"), "ambiguous");
}

TEST(Notation, ADetachedMarkForEnPassantIsNoMove) {
  EXPECT_EQ(game_of("e4 a6 e5 d5 exd6 e.p. cxd6").plies(), 6);
}

TEST(Rules, AGameFollowsALineOnlyUpToALegalMove) {
  const std::vector<Move> line = {game_of("e4").last_move(), Move::from_bits(0xFFFF)};
  Game game;
  game.follow(line, 0);
  EXPECT_ERROR(game.follow(line, 1), "illegal move");
}

std::string_view ending(const Game& game, bool claim) {
  const auto outcome = game.outcome(claim);
  return outcome ? to_string(outcome->ending) : "";
}

TEST(Draws, RepetitionIsClaimedAtThreeAndForcedAtFive) {
  Game game;
  for (int seen = 2; seen <= 5; ++seen) {
    game.play_text("Nf3 Nf6 Ng1 Ng8");
    EXPECT_EQ(ending(game, true), seen == 2  ? ""
                                  : seen < 5 ? "threefold repetition"
                                             : "fivefold repetition");
    EXPECT_EQ(game.outcome(false).has_value(), seen == 5);
  }
  // The first of the three had castling rights, or a capture en passant.
  EXPECT_EQ(ending(game_of("e4 e5 Ke2 Ke7 Ke1 Ke8 Ke2 Ke7 Ke1 Ke8"), true), "");
  EXPECT_EQ(ending(game_of("e4 a6 e5 d5 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"), true), "");
  EXPECT_EQ(ending(game_of("e4 e5 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"), true), "threefold repetition");
}

TEST(Draws, MoveCountsGiveWayToMate) {
  EXPECT_EQ(ending(game_of("Ra2", "7k/8/6K1/8/8/8/8/R7 w - - 98 80"), true), "");
  EXPECT_EQ(ending(game_of("Ra2", "7k/8/6K1/8/8/8/8/R7 w - - 99 80"), true), "the fifty-move rule");
  EXPECT_EQ(ending(game_of("Ra2", "7k/8/6K1/8/8/8/8/R7 w - - 149 80"), false),
            "the seventy-five-move rule");
  EXPECT_EQ(game_of("Ra8", "7k/8/6K1/8/8/8/8/R7 w - - 149 80").outcome(true)->result,
            Result::WhiteWins);
  EXPECT_EQ(ending(game_of("", "7k/5Q2/6K1/8/8/8/8/8 b - -"), false), "stalemate");
}

TEST(Draws, InsufficientMaterial) {
  const auto dead = [](std::string_view rank) {
    return Position::from_fen("7k/8/8/8/" + std::string(rank) + "/8/8/1K6 b - -")
        .insufficient_material();
  };
  for (const char* rank : {"8", "N7", "B7", "B1b5"}) EXPECT_TRUE(dead(rank)) << rank;
  for (const char* rank : {"P7", "R7", "NN6", "Nn6", "Bb6", "BN6"})
    EXPECT_FALSE(dead(rank)) << rank;
}

TEST(Attacks, MapsAndPins) {
  EXPECT_EQ(Position::start().attack_map(White), rank_mask(1) | rank_mask(2) | 0x7E);
  const Position position = Position::from_fen("4k3/8/8/b7/8/2N5/8/4K1N1 w - - 0 1");
  EXPECT_EQ(position.pinned(White), bit(18));
  EXPECT_EQ(position.attackers(12, White), bit(4) | bit(6) | bit(18));
}

TEST(Exchange, CountsWhatEachSideCanWin) {
  const auto exchange = [](std::string_view fen, std::string_view move) {
    const Position position = Position::from_fen(fen);
    return Exchanges(position).of_move(parse_move(position, move));
  };
  EXPECT_EQ(exchange("6k1/8/8/3p4/8/8/8/3R2K1 w - -", "Rxd5"), 1);
  EXPECT_EQ(exchange("6k1/8/4p3/3p4/8/8/8/3R2K1 w - -", "Rxd5"), -4);
  EXPECT_EQ(exchange("3r2k1/8/8/3p4/8/8/3R4/3R2K1 w - -", "Rxd5"), 1) << "a rook behind a rook";
  EXPECT_EQ(exchange("4k3/8/4p3/3p4/8/8/8/3RR1K1 w - -", "Rxd5"), 1) << "the defender is pinned";
  EXPECT_EQ(exchange("8/8/4k3/3p4/8/8/6B1/3R2K1 w - -", "Rxd5"), 1) << "the king cannot recapture";
  EXPECT_EQ(exchange("6k1/8/8/3pP3/8/8/8/6K1 w - d6", "exd6"), 1);
  EXPECT_EQ(exchange("7r/P6k/8/8/8/8/8/6K1 w - -", "a8=Q"), -1);
  EXPECT_EQ(exchange("6k1/8/4p3/8/8/8/8/3Q2K1 w - -", "Qd5"), -9);

  const Position position = Position::from_fen("6k1/8/4p3/3N4/4P3/8/8/6K1 w - -");
  EXPECT_EQ(Exchanges(position).threat_to(35), 2);
  EXPECT_EQ(Exchanges(position).threat_to(28), 0);
}

TEST(Mates, InOneByEveryKindOfMove) {
  for (const char* fen : {"4rkr1/4p1p1/8/8/8/8/8/4K2R w K -", "k7/2P5/1K6/8/8/8/8/8 w - -",
                          "7k/5K1p/8/4N3/8/8/8/B7 w - -", "8/8/6pp/7k/5K1b/7P/6P1/8 w - -",
                          "5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6"}) {
    const Position position = Position::from_fen(fen);
    EXPECT_TRUE(has_mate_in_one(position)) << fen;
    EXPECT_TRUE(has_mate_in_one(position.relative_to(Black))) << fen;
  }
}

TEST(PlainSan, NeverDisagreesWithTheFullReader) {
  constexpr std::string_view kLetters = "NBRQKabcdefgh12345678x";
  Random random(21);
  int moves = 0;
  int taken = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const Position position = random_game(random, random.below(200)).position();
    for (const Move move : MoveList(position)) {
      std::string san = to_san(position, move);
      const auto read = [&] {
        const std::string padded = san + "        ";
        Move quick{};
        const size_t length = read_plain_san(position, padded, quick);
        MoveProblem problem{};
        EXPECT_TRUE(length == 0 ||
                    quick == try_parse_move(position, padded.substr(0, length), problem))
            << san << " in " << position.fen();
        return length > 0;
      };
      ++moves;
      taken += read() ? 1 : 0;
      const char letter = kLetters[random.below(kLetters.size())];
      san.replace(random.below(static_cast<int>(san.size())), random.below(2), 1, letter);
      read();
    }
  }
  EXPECT_GT(taken, 0.95 * moves);
}

}  // namespace
}  // namespace hunch
