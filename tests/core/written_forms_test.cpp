// Time controls, clocks, dates, positions and ratings, in the forms in which people write them.
#include "chess/written_control.h"
#include "data/formats/format.h"
#include "data/store/game_codec.h"
#include "encodings/icu_decoder.h"
#include "encodings/utf8_only.h"
#include "review/review.h"
#include "support/support.h"
#include "util/unicode.h"

namespace hunch {
namespace {

using Times = std::vector<std::optional<double>>;

/// A game of as many plies as there are `times`, each written into `comment`.
GameRecord game_with(std::string_view tags, const std::string& comment, std::string_view times) {
  constexpr std::array kMoves = {"Nf3", "Nf6", "Ng1", "Ng8"};
  std::string text = fmt::format("[Event \"?\"] {}\n1. ", tags);
  size_t ply = 0;
  for (const std::string_view time : split_words(times))
    text += fmt::format("{} {{{}}} ", kMoves[ply++ % 4], fmt::format(fmt::runtime(comment), time));
  return to_record(std::get<PgnGame>(parse_pgn({text})));
}

std::string control_tag(std::string_view control) {
  return fmt::format("[TimeControl \"{}\"]", control);
}

GameRecord clocked(std::string_view control, std::string_view clocks) {
  return game_with(control_tag(control), "[%clk {}]", clocks);
}

TEST(WrittenControls, GiveTheFirstPeriodAndTheIncrement) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string_view, TimeControl>>{
           {"180+2", {180, 2}},
           {"40/7200:3600", {7200, 0}},
           {"40/5400+30:1800+30", {5400, 30}},
           {"40/7200:20/3600:900+30", {7200, 30}},
           {"40/80, SD30; +30", {4800, 30}},
           {"40/90+30, 30+30", {5400, 30}},
           {"G/45;d5", {2700, 5}},
           {"G/90 inc 30", {5400, 30}},
           {"Game in 25, 5 sec delay", {1500, 5}},
           {"2700d5", {2700, 5}},
           {"60 mins", {3600, 0}},
           {"1h30m + 30s", {5400, 30}},
           {"90'+30\"", {5400, 30}},
           {"90 minutes for 40 moves + 30 minutes + 30 seconds a move", {5400, 30}},
           {"40 moves in 2 hours", {7200, 0}},
           {"1:30:00+30", {5400, 30}},
           {"600|5", {600, 5}}}) {
    EXPECT_EQ(WrittenControl::read(text).control, expected) << text;
  }
  for (const char* text : {"1/86400", "1/259200", "3 days per move", "Daily"})
    EXPECT_TRUE(WrittenControl::read(text).by_the_day) << text;
  for (const char* text : {"", "?", "-", "*180", "1/30", "blitz"})
    EXPECT_FALSE(WrittenControl::read(text).control) << text;
}

TEST(WrittenClocks, SettleTheUnitOfTheBase) {
  const GameRecord classical = clocked("90+30", "1:30:25 1:30:22 1:30:15 1:29:17");
  EXPECT_EQ(classical.info.time_control, (TimeControl{5400, 30}));
  EXPECT_EQ(classical.info.speed, Speed::Classical);
  EXPECT_EQ(classical.think_seconds(3), 95);
  EXPECT_EQ(clocked("90+30", "0:01:30 0:01:30 0:01:58").info.time_control, (TimeControl{90, 30}));
  EXPECT_EQ(game_with(control_tag("5+3"), "{}", "a b").info.time_control, (TimeControl{300, 3}));
  EXPECT_EQ(game_with(control_tag("10+0.1"), "{}", "a b").info.time_control,
            (TimeControl{10, 0.1}));
}

TEST(WrittenClocks, MayBeHoursAndMinutes) {
  EXPECT_EQ(clocked("5400", "1:30 1:29 0:21 1:28 19:30 1:20").clocks,
            (Times{5400, 5340, 1260, 5280, 1170, 4800}));
  EXPECT_EQ(clocked("90", "1:30 1:29").clocks, (Times{90, 89}));
}

TEST(WrittenClocks, ComeFromTimesSpentAndFromBareComments) {
  const Times left = {179, 178, 175, 169};
  EXPECT_EQ(game_with(control_tag("180"), "[%timestamp {}]", "10 20 40 90").clocks, left);
  EXPECT_EQ(game_with(control_tag("180"), "[%emt 0:00:0{}]", "1 2 4 9").clocks, left);
  EXPECT_EQ(game_with(control_tag("180"), "0:02:{}", "59 58 55 49").clocks, left);
  EXPECT_FALSE(game_with(control_tag("180"), "{}", "0:02:59 good fine well").info.has_clocks);
}

TEST(WrittenClocks, GiveAControlIfTheyNeverRise) {
  const GameRecord even = clocked("?", "9:59 9:58 9:55 9:49 9:42 9:47");
  EXPECT_EQ(even.info.time_control, (TimeControl{600, 0}));
  EXPECT_EQ(even.think_seconds(3), 9);
  const GameRecord rising = clocked("?", "9:59 9:58 10:02 9:49 9:42 9:47");
  EXPECT_TRUE(rising.info.has_clocks);
  EXPECT_FALSE(rising.think_seconds(3));
}

TEST(WrittenClocks, KeepEachSidesOwnControl) {
  const GameRecord written = game_with(R"([WhiteTimeControl "600+0"] [BlackTimeControl "420+2"])",
                                       "[%clk {}]", "9:59 6:58 9:55 6:49");
  std::string bytes;
  encode_game(written, bytes);
  GameRecord stored;
  decode_game(bytes, stored);
  for (const GameRecord& game :
       {written, stored, to_record(std::get<PgnGame>(parse_pgn({write_pgn(stored)})))}) {
    EXPECT_EQ(game.context(0).time_control, (TimeControl{600, 0}));
    EXPECT_EQ(game.context(0).opponent_clock, 420);
    EXPECT_EQ(game.think_seconds(3), 11);
  }
}

TEST(WrittenClocks, AreDroppedIfTheyAreNotTheTimeLeft) {
  constexpr std::string_view kSpent =
      "0:00:05 0:00:08 0:00:40 0:01:35 0:02:10 0:00:20 0:01:01 0:03:20";
  for (const char* control : {"1/86400", "5400+30", "?"}) {
    EXPECT_FALSE(clocked(control, kSpent).info.has_clocks) << control;
    EXPECT_FALSE(clocked(control, "0:00:00 0:00:00 0:00:00").info.has_clocks) << control;
  }
  EXPECT_EQ(clocked("1/86400", kSpent).info.speed, Speed::Correspondence);
  EXPECT_EQ(clocked("5400+30", kSpent).warnings.size(), 1U);
}

TEST(WrittenDates, HaveOneMeaningOrNone) {
  for (const char* text :
       {"2018.03.10", "2018-3-10", "20180310", "10.03.2018", "10. 3. 2018", "10 March 2018",
        "Mar 10th, 2018", "Saturday, 10-Mar-2018", "2018-03-10T14:05:00Z"}) {
    const auto date = parse_date(text);
    ASSERT_TRUE(date) << text;
    EXPECT_EQ(format_date(date->begin), "2018-03-10") << text;
    EXPECT_EQ(date->end - date->begin, kSecondsPerDay) << text;
  }
  for (const char* text : {"25/03/2018", "03/25/2018"})
    EXPECT_EQ(format_date(parse_date(text).value().begin), "2018-03-25") << text;
  for (const char* text : {"2018.03.??", "??.03.2018", "March 2018", "2018.03.00"})
    EXPECT_EQ(format_date(parse_date(text).value().end), "2018-04-01") << text;
  for (const char* text : {"10/03/2018", "10.03.18", "31.02.2018", "spring 2018"}) {
    EXPECT_FALSE(parse_date(text)) << text;
    EXPECT_EQ(game_with(fmt::format("[Date \"{}\"]", text), "{}", "a").warnings.size(), 1U) << text;
  }
  EXPECT_TRUE(game_with("[Date \"????.??.??\"]", "{}", "a").warnings.empty());
}

TEST(WrittenPositions, AreReadHoweverTheyArePassedOn) {
  constexpr std::string_view kFen = "r3k3/8/8/8/8/8/8/4K2R b Kq - 0 1";
  for (const char* text :
       {"r3k3/8/8/8/8/8/8/4K2R b Kq", "r3k3/8/8/8/8/8/8/4K2R_b_Kq_-_0_1",
        "r3k3/8/8/8/8/8/8/4K2R b Kq – - -", "r3k3/8/8/8/8/8/8/4K2R\u00A0b\u00A0Kq\u00A0-\u200B",
        "r3k3-8-8-8-8-8-8-4K2R b Kq -", "[FEN \"r3k3/8/8/8/8/8/8/4K2R b Kq - 0 1\"]",
        "FEN: `r3k3/8/8/8/8/8/8/4K2R b Kq - 0 1`",
        "https://lichess.org/editor/r3k3/8/8/8/8/8/8/4K2R_b_Kq_-_0_1?color=white#0",
        "www.chess.com/analysis?fen=r3k3%2F8%2F8%2F8%2F8%2F8%2F8%2F4K2R+b+Kq+-+0+1&flip=true"}) {
    EXPECT_EQ(Position::from_fen(text).fen(), kFen) << text;
  }
  EXPECT_EQ(Position::from_fen("4k3/8/8/8/8/8/8/K6R").turn(), White);
  EXPECT_EQ(Position::from_fen("4k3/8/8/8/8/8/8/K3R3").turn(), Black);
  EXPECT_ERROR(Position::from_fen("https://lichess.org/abcd1234"), "no position");
}

TEST(WrittenRatings, MayHaveASpreadsheetsSeparators) {
  const auto rating = [](std::string_view written) {
    const std::string line =
        fmt::format("a;6k1/5ppp/8/8/8/8/1r6/R3K3 b Q - 0 1;b2c2 a1a8;{}", written);
    return PuzzleColumns::of_first_line(line).value().parse(line).info.elo[White];
  };
  for (const char* text : {"1266", "1,266", "1.266", "1 266", "1\u00A0266", "1'266", "1266.0",
                           "1266,0", "1,266.00", "1.266,00"})
    EXPECT_EQ(rating(text), 1266) << text;
  EXPECT_EQ(rating("950.0"), 950);
  EXPECT_FALSE(rating(""));
  EXPECT_ERROR(rating("1.2"), "not a rating");
}

TEST(WrittenRatings, AreChessComsOnlyBetweenItsAccounts) {
  const auto converted = [](std::string_view tags) {
    const auto parsed = parse_pgn({fmt::format("[WhiteElo \"2210\"] {} 1. e4 *", tags)});
    return rating_in(std::get<PgnGame>(parsed), White).value().converted;
  };
  EXPECT_TRUE(converted(R"([Site "Chess.com"] [White "ann_lee"])"));
  EXPECT_FALSE(converted(R"([Site "chess.com INT"])"));
  EXPECT_FALSE(converted(R"([Site "Chess.com"] [WhiteFideId "1"])"));
  EXPECT_FALSE(converted(R"([Site "Chess.com"] [White "Lee, Ann"])"));
}

TEST(Encodings, MayChangeFromOneGameToTheNextAndLateInAFile) {
  const auto game = [](std::string_view name) {
    return fmt::format("[Event \"The open\"]\n[White \"{}\"]\n\n1. e4 e5 2. Nf3 1-0\n\n", name);
  };
  std::string plain;
  while (plain.size() < 300'000) plain += game("Ann");
  const std::string bytes = plain + game("Zoë") + game("\x8Aimon M\xFCller") + game("丁") + plain;
  const std::string right = plain + game("Zoë") + game("Šimon Müller") + game("丁") + plain;
  for (const size_t piece : {size_t{4093}, size_t{1} << 20}) {
    std::string text;
    const auto source = decode_with_icu(std::make_unique<MemorySource>(bytes, piece), "it");
    while (source->read(text)) {
    }
    EXPECT_TRUE(text == right);
  }
}

TEST(Encodings, WithoutIcuAnyOtherThanUtf8IsRefused) {
  const auto read = [](std::string bytes) {
    std::string text;
    const auto source = require_utf8(std::make_unique<MemorySource>(std::move(bytes), 3), "it");
    while (source->read(text)) {
    }
    return text;
  };
  EXPECT_EQ(read("Zoë\n丁\n"), "Zoë\n丁\n");
  EXPECT_ERROR(read("Ann\nM\xFCller\n"), "save it as UTF-8");
  EXPECT_ERROR(read(std::string("A\0n\0", 4)), "save it as UTF-8");
}

TEST(Encodings, NoCharacterIsCutInALongLine) {
  std::string line;
  while (line.size() < 300'000) line += "a丁";
  const auto source = in_whole_lines(std::make_unique<MemorySource>(line, 4093));
  std::string all;
  for (std::string piece; source->read(piece); piece.clear()) {
    EXPECT_TRUE(is_utf8(piece));
    all += piece;
  }
  EXPECT_TRUE(all == line);
}

TEST(Printable, TextCannotCommandATerminal) {
  EXPECT_EQ(printable("a\033[2J\r\x7F\u009B\xFF\tZoë\n"),
            "a\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD\tZoë\n");
}

}  // namespace
}  // namespace hunch
