#include <map>
#include <numeric>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "data/labelling/endings.h"
#include "data/store/game_codec.h"
#include "families/athena/value_bins.h"
#include "model/network.h"
#include "model/preset.h"
#include "model/tokens/board_encoder.h"
#include "model/tokens/move_tokens.h"
#include "support/support.h"
#include "util/io/journal.h"

namespace hunch {
namespace {

/// From worst to best.
const std::vector<LabelScore> kWorstToBest = {{.mate = -1}, {.mate = -2}, {.mate = -9}, {-900},
                                              {-40},        {0},          {40},         {900},
                                              {.mate = 9},  {.mate = 2},  {.mate = 1}};

TEST(LabelScore, QuickerMatesRankHigherAndQuickerLossesLower) {
  for (size_t i = 1; i < kWorstToBest.size(); ++i)
    EXPECT_LT(kWorstToBest[i - 1].merit(), kWorstToBest[i].merit());
  EXPECT_LT(LabelScore::of_win_chance(1).merit(), LabelScore{.mate = 500}.merit());
  for (const double chance : {0.0, 0.013, 0.5, 0.9999, 1.0}) {
    EXPECT_NEAR(LabelScore::of_win_chance(chance).win_chance(), chance, 1e-6);
  }
}

TEST(Labels, SurviveEncodingAndLeaveTheGamesBytesAlone) {
  Random random(3);
  const Game game = random_game(random, 30);
  GameRecord record;
  record.moves.assign(game.moves().begin(), game.moves().end());
  record.info.plies = game.plies();
  std::string plain;
  encode_game(record, plain);

  const Move move = record.moves[0];
  record.set_labels(RecordKind::Positions,
                    {{0, 12, move, LabelScore{-31}, {{move, {.mate = -3}}, {move, {12.345}}}},
                     {7},
                     {30, 0, move}});
  std::string labelled;
  encode_game(record, labelled);
  GameRecord found;
  decode_game(labelled, found);
  EXPECT_EQ(found.labels, record.labels);
  EXPECT_EQ(found.info, record.info);
  EXPECT_EQ(game_bytes(labelled), plain);
  EXPECT_EQ(count_positions(labelled, false), 3);
  EXPECT_EQ(count_positions(plain, false), 30);
  EXPECT_EQ(count_positions(plain, true), 0);
  for (size_t size = 0; size < labelled.size(); ++size) {
    EXPECT_ERROR(decode_game(labelled.substr(0, size), found), "damaged");
  }
}

TEST(ValueBins, AreAthenasWithTheLossesReversed) {
  const ValueBins bins({.win_bins = 101, .mate_bins = 4});
  EXPECT_EQ(bins.size(), 101 + 2 * 4 + 1);
  const std::vector<std::pair<LabelScore, int>> cases = {{{.mate = -1}, 0},
                                                         {{.mate = -4}, 3},
                                                         {{.mate = -30}, 3},
                                                         {LabelScore::of_win_chance(0), 4},
                                                         {LabelScore::of_win_chance(0.25), 29},
                                                         {{.mate = 30}, 105},
                                                         {{.mate = 2}, 108},
                                                         {{.mate = 1}, 109}};
  for (const auto& [score, index] : cases) EXPECT_EQ(bins.index_of(score), index);
  // The arcsine of the root of a quarter is a third of a right angle.
  EXPECT_EQ(ValueBins({.win_bins = 91, .mate_bins = 4, .bin_spacing = "arcsin"})
                .index_of(LabelScore::of_win_chance(0.25)),
            4 + 30);
  const ValueBins plain({.win_bins = 8, .mate_bins = 0});
  EXPECT_EQ(plain.size(), 8);
  EXPECT_EQ(plain.index_of({.mate = 3}), 7);
}

TEST(ValueBins, ATargetDecodesToItsScoreAndKeepsTheOrder) {
  for (const char* spacing : {"linear", "arcsin"}) {
    for (const auto& [decoding, spread] :
         {std::pair{"mean", 0.75}, {"mean", 0.0}, {"argmax", 0.0}}) {
      const ValueBins bins({.bin_spacing = spacing, .bin_decoding = decoding});
      double last = -1;
      for (const LabelScore& score : kWorstToBest) {
        std::vector<float> target;
        bins.append_target(score, spread, target);
        EXPECT_NEAR(std::accumulate(target.begin(), target.end(), 0.0), 1, 1e-5);
        for (float& share : target) share = std::log(share + 1e-20F);
        const double worth = bins.worth(target);
        EXPECT_GT(worth, std::exchange(last, worth));
        EXPECT_NEAR(std::clamp(worth, 0.0, 1.0), score.win_chance(), spread > 0 ? 1e-3 : 0.007);
      }
    }
  }
}

TEST(ValueBins, HlGaussIsANormalDistribution) {
  std::vector<float> target;
  ValueBins({.win_bins = 21, .mate_bins = 0}).append_target({0}, 0.5, target);
  EXPECT_TRUE(all_near(std::span(target).subspan(9, 3), {{0.1573, 0.6827, 0.1573}}, 1e-4));
}

TEST(Presets, HaveTheSizesOfTheirWriteUps) {
  for (const auto& [name, millions] : {std::pair{"athena", 270.0},
                                       {"recurrent", 3.2},
                                       {"scaling-small", 0.096},
                                       {"scaling-medium", 1.1},
                                       {"scaling-large", 7.5}}) {
    const ModelSpec spec = preset_spec(name);
    const auto parameters =
        static_cast<double>(build_network(spec, *make_encoder(spec)).parameter_count());
    EXPECT_NEAR(parameters / 1e6, millions, 0.025 * millions) << name;
  }
}

TEST(MoveTokens, NumberEveryMoveOnce) {
  std::map<int, uint16_t> moves;
  Random random(2);
  for (int i = 0; i < 2000; ++i) {
    for (const Move move : MoveList(random_game(random, random.below(300)).position())) {
      ASSERT_EQ(moves.emplace(move_token(move), move.bits()).first->second, move.bits());
    }
  }
  EXPECT_GE(moves.begin()->first, 0);
  EXPECT_EQ(move_token(Move(15, 7, Queen)), kMoveTokens - 1);
}

TEST(MoveTokens, EachStandsForOneMove) {
  for (int token = 0; token < kMoveTokens; ++token)
    EXPECT_EQ(move_token(move_of_token(token)), token);
}

TEST(Endings, HaveTheKnownDistancesToMate) {
  const auto mate = [](const char* fen) {
    return solve_ending(Position::from_fen(fen))->score->mate;
  };
  EXPECT_EQ(mate("k7/8/1K6/8/8/8/8/7R w - -"), 1);
  EXPECT_EQ(mate("k7/8/1K6/8/8/8/8/7R b - -"), -1);
  EXPECT_EQ(mate("4k3/8/4K3/4P3/8/8/8/8 b - -"), mate("8/8/8/8/4p3/4k3/8/4K3 w - -"));
  EXPECT_LT(mate("4k3/8/4K3/4P3/8/8/8/8 b - -"), 0);
  EXPECT_EQ(mate("4k3/8/4P3/4K3/8/8/8/8 w - -"), 0) << "the king is behind its pawn";
  EXPECT_EQ(mate("8/8/8/8/8/1k6/1R6/7K b - -"), 0) << "the rook hangs";
  EXPECT_FALSE(solve_ending(Position::start()));

  Random random(1);
  for (const auto& [name, longest] : {std::pair{"KQK", 10}, {"KRK", 16}}) {
    int most = 0;
    for (int i = 0; i < 20'000; ++i)
      most = std::max(most, solve_ending(Material(name).random_position(random))->score->mate);
    EXPECT_EQ(most, longest);
  }
}

TEST(Endings, BestPlayMatesOnTheMoveThatWasPromised) {
  Random random(5);
  for (int i = 0; i < 200; ++i) {
    Game game(Material("KPvK").random_position(random));
    const int mate = solve_ending(game.position())->score->mate;
    if (mate == 0) continue;
    while (!game.outcome(false)) game.play(*solve_ending(game.position())->best);
    EXPECT_EQ(game.outcome(false)->ending, Ending::Checkmate);
    EXPECT_EQ(game.plies(), 2 * mate - 1);
  }
  Random unused(0);
  EXPECT_ERROR(Material("KQ"), "not an ending");
  EXPECT_ERROR(Material("KNK").random_position(unused), "no game left");
}

TEST(Journal, KeepsTheWholeEntriesOfAFileCutAnywhere) {
  const TempFolder folder;
  {
    Journal journal(folder / "whole");
    journal.append("first");
    journal.append("second");
  }
  const std::string bytes = read_file(folder / "whole");
  for (size_t size = 0; size <= bytes.size(); ++size) {
    const fs::path path = folder.write("cut", bytes.substr(0, size));
    Journal(path).append("third");
    Journal journal(path);
    std::string all;
    while (const auto entry = journal.replay()) all += *entry;
    EXPECT_EQ(all, size == bytes.size() ? "firstsecondthird"
                   : size >= 16 + 5     ? "firstthird"
                                        : "third");
  }
}

}  // namespace
}  // namespace hunch
