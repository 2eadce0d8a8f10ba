#include "chess/pgn.h"

#include <fmt/ranges.h>

#include <sstream>

#include "chess/notation.h"
#include "data/formats/import.h"
#include "data/selection/summary.h"
#include "support/support.h"

namespace hunch {
namespace {

struct Reading {
  explicit Reading(std::string_view text) {
    // In small pieces, so that tokens straddle reads.
    PgnSplitter splitter(std::make_unique<MemorySource>(std::string(text), 4093));
    while (const auto piece = splitter.next()) {
      const auto parsed = parse_pgn(*piece);
      if (const auto* fault = std::get_if<PgnFault>(&parsed)) {
        entries.push_back(fmt::format("{}@{}", fault->reason, fault->line));
      } else if (const auto* game = std::get_if<PgnGame>(&parsed)) {
        games.push_back(*game);
        std::string& entry = entries.emplace_back();
        for (const PgnMove& move : game->moves) entry += to_uci(move.move) + " ";
        entry += to_string(game->result);
      }
    }
  }

  std::vector<PgnGame> games;
  std::vector<std::string> entries;
};

/// Each game's moves and result, or its fault and line.
std::string outline(std::string_view text) {
  return fmt::to_string(fmt::join(Reading(text).entries, " | "));
}

TEST(Pgn, ReadsTheMainLineOnly) {
  EXPECT_EQ(outline("1. d4 (1. c4 e5 (1... c5 $1)) 1... d5 (1... f5) 1-0"), "d2d4 d7d5 1-0");
  EXPECT_EQ(
      outline("1.e4!$1 {a ) and 1-0} 1...e5 +- ; 2. Qh5 {\n%escaped\n2.Nf3(2.f4 -- 0-1)Nc6 ∞ ½-½"),
      "e2e4 e7e5 g1f3 b8c6 1/2-1/2");
  EXPECT_EQ(outline("[FEN \"4k3/8/8/8/8/8/8/R3K3 w Q - 0 1\"]\n1. 0-0-0 0-1"), "e1c1 0-1");
}

TEST(Pgn, FindsGamesWithoutBlankLinesOrResults) {
  const Reading reading("[Event \"a\"]\n*\n[Event \"b\"]\n1. e4 *");
  ASSERT_EQ(reading.entries, (std::vector<std::string>{"*", "e2e4 *"}));
  EXPECT_EQ(reading.games[0].tag("Event"), "a");
  EXPECT_EQ(reading.games[1].tag("event"), "b");
  EXPECT_EQ(outline("[Result \"1-0\"] 1. e4 [Result \"0-1\"] 1. d4"), "e2e4 1-0 | d2d4 0-1");
  EXPECT_EQ(outline("1. e4 1-0 1. d4 0-1"), "e2e4 1-0 | d2d4 0-1");
  EXPECT_EQ(outline("[White \"a\"]\n\n[White \"b\"]\n\n1. e4 *"), "* | e2e4 *");
}

TEST(Pgn, PassesOverTextBetweenGames) {
  EXPECT_EQ(outline("My games (2024\n----\n[Event \"a\"]\n1. e4 1-0 {resigns} 1-0\nRound "
                    "two\n[Event \"b\"] 1. d4 *"),
            "e2e4 1-0 | d2d4 *");
}

TEST(Pgn, ReadsAndRepairsTags) {
  const Reading reading(R"([A "x [!] y"]
[B "x \"y\""]
[C "x \"]
[D "x "y" z"]
[E "a \"] b"][F "c\\"] [G "d \"][H “e”]
)"
                        "[I \"Müller\"] 1. e4 *");
  ASSERT_EQ(reading.games.size(), 1U);
  EXPECT_EQ(reading.games[0].tags, (PgnTags{{"A", "x [!] y"},
                                            {"B", "x \"y\""},
                                            {"C", "x \\"},
                                            {"D", "x \"y\" z"},
                                            {"E", "a \"] b"},
                                            {"F", "c\\"},
                                            {"G", "d \\"},
                                            {"H", "e"},
                                            {"I", "Müller"}}));
}

TEST(Pgn, ReadsClocksAndEvaluations) {
  const Reading reading(
      "1. e4 { [%eval 0.17,20] [%clk 1:02:03] } e5 {[%clk\n0:00:05.8]} {[%emt 0:00:02][%eval #-3]} "
      "(1... c5 {[%clk 0:09:09]}) 2. Nf3 {[%clk soon]} *");
  const auto& moves = reading.games.at(0).moves;
  EXPECT_EQ(moves[0].clock, 3723);
  EXPECT_EQ(moves[0].eval, (Evaluation{17, false}));
  EXPECT_EQ(moves[1].clock, 5.8);
  EXPECT_EQ(moves[1].elapsed, 2);
  EXPECT_EQ(moves[1].eval, (Evaluation{-3, true}));
  EXPECT_FALSE(moves[2].clock);
}

TEST(Pgn, ABadGameNeverCostsItsNeighbours) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1. e4 e4 1-0", "illegal_move@4"},
      {"1. e4 what 1-0", "unreadable_move@4"},
      {"1. Nf3 a6 2. d4 a5\n3. Nd2 *", "ambiguous_move@5"},
      {"1. e4 -- 2. d4 *", "null_move@4"},
      {"1. e4 { never closed 1-0", "unclosed_comment@4"},
      {"1. e4 (1. d4 1-0", "unclosed_variation@4"},
      {"[White \"never closed]\n1. e4 *", "bad_tag@4"},
      {"[Variant \"Crazyhouse\"] 1. e4 *", "variant@3"},
      {"[FEN \"8/8/8/8/8/8/8/8 w - -\"] *", "bad_fen@3"},
      {"1. e4 {" + std::string(3 * kMaxPgnGameBytes, 'x') + "} *", "too_long@3"}};
  for (const auto& [text, fault] : cases) {
    for (const char* after : {"1. c4 *", "1. c4 {with a comment} *"}) {
      EXPECT_EQ(outline(fmt::format(
                    "[Event \"a\"]\n1. d4 *\n[Event \"b\"]\n{}\n[Event \"c\"]\n{}\n", text, after)),
                "d2d4 * | " + fault + " | c2c4 *");
    }
  }
}

TEST(Pgn, ACommentMayQuoteAGame) {
  EXPECT_EQ(outline("[Event \"a\"]\n1. e4 {as in\n[Event \"b\"]\n1. d4 1-0\n} e5 *"),
            "e2e4 e7e5 *");
}

TEST(Pgn, CountsLinesInEveryStyle) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    EXPECT_EQ(
        outline(fmt::format("[A \"a\"]{0}{0}1. e4 ; c{0}e5 *{0}{0}[A \"b\"]{0}{0}1. e5 *{0}", end)),
        "e2e4 e7e5 * | illegal_move@8");
  }
}

constexpr std::string_view kKnights = "e2e4 e7e5 b1c3 b8c6 f1c4 f8c5 1-0";

TEST(Pgn, ReadsThePiecesOfOtherLanguages) {
  for (const auto& [knight, bishop] :
       std::vector<std::pair<std::string, std::string>>{{"S", "L"},
                                                        {"C", "F"},
                                                        {"C", "A"},
                                                        {"C", "N"},
                                                        {"P", "L"},
                                                        {"S", "G"},
                                                        {"J", "S"},
                                                        {"H", "F"},
                                                        {"К", "С"},
                                                        {"K", "C"},
                                                        {"Ι", "Α"},
                                                        {"¤", "¥"},
                                                        {"♘", "♗"},
                                                        {"N", "В"}}) {
    EXPECT_EQ(outline(fmt::format("1. e4 e5 2. {0}c3 {0}c6 3. {1}c4 {1}c5 1-0", knight, bishop)),
              kKnights)
        << knight << bishop;
  }
  EXPECT_EQ(outline("1. e4 e5 2. Cc3 Cc6 3. f4 exf4 *"), "e2e4 e7e5 b1c3 b8c6 f2f4 e5f4 *");
  EXPECT_EQ(outline("1. e4 d5 2. Exd5 Qxd5 *"), "e2e4 d7d5 e4d5 d8d5 *");
  EXPECT_EQ(outline("[FEN \"7k/P7/8/8/8/8/8/R3K3 w Q - 0 1\"] 1. a8Т+ Крg7 2. О-О-О *"),
            "a7a8r h8g7 e1c1 *");
}

TEST(Pgn, NeverGuessesALanguageOrDropsALetter) {
  // V is the queen in Hungarian, and a rook in Czech.
  EXPECT_EQ(outline("[FEN \"7k/8/8/8/8/8/K7/1R1Q4 w - - 0 1\"] 1. Vc1 *"), "ambiguous_move@1");
  for (const char* garbled : {"Ꮿf3", "§f3", "△f3", "f3Ж", "Ø-Ø", "Yf3"}) {
    EXPECT_EQ(outline(fmt::format("1. e4 e5 2. {} *", garbled)), "unreadable_move@1") << garbled;
  }
  EXPECT_EQ(outline("1. e4± e5⩲ 2. Nf3† Nc6∞ *"), "e2e4 e7e5 g1f3 b8c6 *");
}

TEST(Pgn, PassesOverWhatCopyingAdds) {
  for (const char* text : {
           "1.\u00A0e4\u202Fe5 2. N\u200Bc3 \uFEFFNc6 3. Bc4\u3000Bc5 1–0",
           "> > [White \"a\"]\n> >\n> > 1. e4 e5 2. Nc3\n>> Nc6 3. Bc4 Bc5 1-0",
           "**1. e4** e5 *2. Nc3 Nc6* 3\\. _Bc4_ `Bc5` 1-0",
           "```pgn\n1. e4 e5 2. Nc3 Nc6 3. Bc4 Bc5 1-0\n```",
           "* 1. e4 e5\n* 2. Nc3 Nc6\n* 3. Bc4 Bc5 1-0",
           "| 1. | e4 | e5 |\n| 2. | Nc3 | Nc6 |\n| 3. | Bc4 | Bc5 | 1-0",
           "Game 1. My e4 opening\n1. e4 e5 2. Nc3 Nc6 3. Bc4 Bc5 1-0.",
           "[White \"a\"]\n\nA short one\n\n1. e4 e5 2. Nc3\nPage 12 of 40\nNc6 3. Bc4 Bc5 1-0",
           "[White \"a\"]]\n[[Black \"b\"]\n1. e4] e5 [2. Nc3 Nc6} 3. Bc4 Bc5 1-0",
           "1. e4 D e5 (D) 2. Nc3(D) Nc6 [#] 3. Bc4 Diagram Bc5 Black resigns 1-0",
       }) {
    EXPECT_EQ(outline(text), kKnights) << text;
  }
  EXPECT_EQ(Reading("[White\u00A0\"Ann\u00A0Lee\"]]\n[Black \"b\"] 1. e4 *").games.at(0).tags,
            (PgnTags{{"White", "Ann Lee"}, {"Black", "b"}}));
}

TEST(Pgn, ACaptionEndsNoGameAndJoinsNone) {
  EXPECT_EQ(outline("[A \"a\"]\n1. e4 e5\n\nSecond round, top board\n\n[A \"b\"]\n1. d4 1-0"),
            "e2e4 e7e5 * | d2d4 1-0");
  EXPECT_EQ(outline("1. e4 e5\n\n1. d4 d5\n\nAnd a third\n1. c4"),
            "e2e4 e7e5 * | d2d4 d7d5 * | c2c4 *");
  EXPECT_EQ(outline("1. e4\n1. ... e5 *"), "e2e4 e7e5 *");
  EXPECT_EQ(outline("1. e4 e5\nBetter was Nf6 2. Nf3 *"), "unreadable_move@2");
}

TEST(Pgn, LeavesOutTheKingsThatShowAResult) {
  const Reading reading("1. d4 d5 2. Ke4 Ke5 1-0");
  EXPECT_EQ(reading.entries.at(0), "d2d4 d7d5 1-0");
  EXPECT_EQ(reading.games.at(0).warnings.size(), 1U);
  EXPECT_EQ(outline("1. d4 d5 2. Ke4 e6 1-0"), "illegal_move@1");
  EXPECT_EQ(outline("1. d4 d5 2. Kg3 1-0"), "illegal_move@1");
}

TEST(Pgn, ReadsBackWhatItWrites) {
  Random random(3);
  std::vector<Game> games = {game_of("Kd7", "4k3/8/8/8/8/8/8/R3K3 b Q - 0 7")};
  for (int i = 0; i < 1500; ++i) games.push_back(random_game(random, 150));
  std::string text;
  for (const Game& game : games)
    text += write_pgn(game, {{"White", R"(a "b" \)"}}, Result::Draw) + "\n";

  const Reading reading(text);
  ASSERT_EQ(reading.games.size(), games.size());
  for (size_t i = 0; i < games.size(); ++i) {
    ASSERT_TRUE(std::ranges::equal(reading.games[i].moves, games[i].moves(), {}, &PgnMove::move));
    ASSERT_EQ(reading.games[i].start, games[i].start());
    ASSERT_EQ(reading.games[i].tag("White"), "a \"b\" \\");
  }
}

TEST(Pgn, ReadsFilesAsPeopleHaveThem) {
  REQUIRE_TEST_DATA(data);
  std::istringstream table(read_file(data / "ordinary-pgn/expected.tsv"));
  std::string name;
  std::getline(table, name);
  int files = 0;
  std::string source;
  for (uint64_t games = 0, plies = 0, variants = 0;
       table >> name >> games >> plies >> variants >> source; ++files) {
    GameSummary summary;
    const ImportReport report =
        import_files({{data / "ordinary-pgn" / name}}, 2, summary.consumer());
    EXPECT_EQ(summary.games, games) << name;
    EXPECT_EQ(summary.plies, plies) << name;
    EXPECT_EQ(report.skipped, (variants == 0 ? Counts{} : Counts{{"variant", variants}})) << name;
  }
  EXPECT_GT(files, 30);
}

}  // namespace
}  // namespace hunch
