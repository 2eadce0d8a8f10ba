#include <map>
#include <set>

#include "data/selection/selection.h"
#include "data/store/builder.h"
#include "data/store/game_codec.h"
#include "support/support.h"

namespace hunch {
namespace {

GameRecord record_of(const std::string& text) {
  GameRecord record = to_record(std::get<PgnGame>(parse_pgn({text})));
  record.expand_evals();
  return record;
}

/// Game i is White's rating 1000 + i, and is played on a day that does not follow the order of i.
std::string make_games(int count) {
  Random random(4);
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += write_pgn(random_game(random, 5 + random.below(40)),
                      {{"WhiteElo", std::to_string(1000 + i)},
                       {"BlackElo", "1500"},
                       {"UTCDate", fmt::format("2020.03.{:02}", 1 + i * 7 % 28)}},
                      Result::Draw);
  }
  return text;
}

std::vector<GameRecord> games_in(const Dataset& dataset, const Filter& filter, const Split& split,
                                 Part part) {
  Selection selection;
  selection.add(dataset, filter, split, part);
  std::vector<GameRecord> all;
  selection.scan(2, [&](const std::vector<GameRecord>& games) {
    return [&all, games] { all.insert(all.end(), games.begin(), games.end()); };
  });
  return all;
}

class Datasets : public testing::Test {
 protected:
  BuildReport build(std::string_view name, int threads = 2, bool overwrite = false) {
    return build_dataset({{pgn}}, folder / name,
                         {.filter = {},
                          .split = {},
                          .threads = threads,
                          .overwrite = overwrite,
                          .shard_bytes = 20'000});
  }

  TempFolder folder;
  fs::path pgn = folder.write("games.pgn", make_games(1000));
};

TEST(GameRecords, SurviveEncoding) {
  for (
      const char* text : {
          R"([White "Ann"][Black "Bø"][WhiteElo "1500"][BlackElo "?"][BlackTitle "BOT"][TimeControl "10+0.05"]
              [Date "1851.06.21"][Termination "Time forfeit"] 1. e4 {[%clk 0:00:09.75]} e5 2. d4 {[%clk 2:00:00]} 0-1)",
          R"([FEN "7k/P7/8/8/8/8/8/K7 w - - 4 60"] 1. a8=R+ {[%clk 0:00:00]} *)", "1. e4 1-0"}) {
    const GameRecord game = record_of(text);
    std::string bytes;
    encode_game(game, bytes);
    GameRecord decoded;
    decode_game(bytes, decoded);
    EXPECT_EQ(decoded.info, game.info);
    EXPECT_EQ(decoded.start, game.start);
    EXPECT_EQ(decoded.moves, game.moves);
    EXPECT_EQ(decoded.clocks, game.clocks);
    EXPECT_ERROR(decode_game(bytes.substr(0, bytes.size() - 1), decoded), "damaged");
  }
}

uint64_t identity_of(const std::string& text) {
  std::string bytes;
  encode_game(record_of(text), bytes);
  return game_identity(bytes);
}

TEST(GameRecords, KeepTheirIdentityUnderAnnotationsAndTags) {
  const uint64_t plain = identity_of(R"([WhiteElo "1500"] 1. e4 e5 *)");
  for (
      const char* copy : {
          R"([WhiteElo "1500"] 1. e4 {[%clk 0:01:00]} e5 {[%clk 0:00:59.5]} *)",
          R"([WhiteElo "1500"][TimeControl "60+0"] 1. e4 {[%emt 0:00:01]} e5 *)",
          R"([WhiteElo "1500"] 1. e4! {[%eval 0.3] Best} (1. d4) e5 *)",
          R"([WhiteElo "1500"][White "a"][WhiteTitle "BOT"][Termination "Normal"][Date "2020.01.02"] 1. e4 e5 1-0)",
      }) {
    EXPECT_EQ(identity_of(copy), plain) << copy;
  }
  EXPECT_NE(identity_of(R"([WhiteElo "1500"] 1. e4 e6 *)"), plain);

  // Other people may well play the same short game, but not the same long one.
  Random random(1);
  for (const int plies : {29, 30}) {
    const Game game = random_game(random, plies);
    ASSERT_EQ(game.plies(), plies);
    EXPECT_EQ(identity_of(write_pgn(game, {{"WhiteElo", "1500"}}, Result::Draw)) ==
                  identity_of(write_pgn(game, {}, Result::Draw)),
              plies == 30);
  }

  const uint64_t position = identity_of(R"([FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"] *)");
  EXPECT_EQ(identity_of(R"([FEN "4k3/8/8/8/8/8/8/R3K3 w - - 12 40"] 40. Ra7 *)"), position);
  EXPECT_NE(identity_of(R"([FEN "4k3/8/8/8/8/8/8/R3K3 b - - 0 1"] *)"), position);
}

TEST(GameRecords, GiveEachMoverWhatTheyKnew) {
  const GameRecord game = record_of(R"([WhiteElo "1400"][BlackElo "1600"][TimeControl "60+1"]
      1. e4 {[%emt 0:00:03]} e5 {[%emt 0:00:11]} 2. Nf3 {[%emt 0:00:01]} Nc6 *)");
  EXPECT_EQ(game.context(0).clock, 60);
  const Context context = game.context(3);
  EXPECT_EQ(context.elo, 1600);
  EXPECT_EQ(context.opponent_elo, 1400);
  EXPECT_EQ(context.clock, 50);
  EXPECT_EQ(context.opponent_clock, 58);
}

TEST(GameRecords, KnowTheirSpeed) {
  const std::map<std::string, Speed> speeds = {{"15+0", Speed::UltraBullet},
                                               {"120+1", Speed::Bullet},
                                               {"180", Speed::Blitz},
                                               {"300+5", Speed::Rapid},
                                               {"40/7200:3600", Speed::Classical},
                                               {"-", Speed::Correspondence},
                                               {"?", Speed::Unknown},
                                               {"1/259200", Speed::Correspondence}};
  for (const auto& [tag, speed] : speeds) {
    EXPECT_EQ(record_of("[TimeControl \"" + tag + "\"] 1. e4 *").info.speed, speed) << tag;
  }
}

TEST(Filters, EachOneKeepsAndRejects) {
  const GameInfo game =
      record_of(R"([White "Ann"][WhiteElo "1400"][BlackElo "1600"][TimeControl "180+0"]
      [BlackTitle "BOT"][UTCDate "2020.03.31"][UTCTime "23:59:59"][Termination "Ann won on time"] 1. e4 e5 1-0)")
          .info;
  const auto rejection = [&](const char* json) {
    FilterSettings settings;
    read_settings(parse_json(json), settings);
    return Filter(settings).rejection(game).value_or("");
  };
  EXPECT_EQ(
      rejection(
          R"({"min_elo": 1400, "max_elo": 1600, "max_elo_gap": 200, "speed": ["blitz", "rapid"],
      "termination": "time", "min_plies": 2, "max_plies": 2, "since": "2020-03-31", "until": "2020-03",
      "player": "ANN"})"),
      "");
  EXPECT_EQ(rejection(R"({"min_elo": 1401})"), "rating");
  EXPECT_EQ(rejection(R"({"max_elo": 1599})"), "rating");
  EXPECT_EQ(rejection(R"({"max_elo_gap": 199})"), "rating_gap");
  EXPECT_EQ(rejection(R"({"min_base": 180})"), "");
  EXPECT_EQ(rejection(R"({"min_base": 181})"), "base_time");
  EXPECT_EQ(rejection(R"({"speed": "bullet,rapid"})"), "speed");
  EXPECT_EQ(rejection(R"({"termination": "normal"})"), "termination");
  EXPECT_EQ(rejection(R"({"min_plies": 3})"), "length");
  EXPECT_EQ(rejection(R"({"max_plies": 1})"), "length");
  EXPECT_EQ(rejection(R"({"bots": false})"), "bot");
  EXPECT_EQ(rejection(R"({"since": "2020-04"})"), "date");
  EXPECT_EQ(rejection(R"({"until": 2019})"), "date");
  EXPECT_EQ(rejection(R"({"player": "Bob"})"), "player");
  EXPECT_ERROR(rejection(R"({"speed": "blits"})"), "did you mean 'blitz'");
  EXPECT_ERROR(rejection(R"({"since": "2020-02-30"})"), "not a date");
  EXPECT_ERROR(rejection(R"({"min_elo": 2000, "max_elo": 1000})"), "above");
}

TEST_F(Datasets, DoNotDependOnThreads) {
  build("one", 1);
  build("four", 4);
  EXPECT_GT(Dataset(folder / "one").shards().size(), 2U);
  EXPECT_EQ(read_file(folder / "one/manifest.json"), read_file(folder / "four/manifest.json"));
}

TEST_F(Datasets, DropDuplicatesButNotLookAlikes) {
  pgn =
      folder.write("more.pgn", R"([White "a"] 1. e4 e5 * [White "a"] 1. e2e4 {[%clk 0:01:00]} e7e5 *
      [White "b"] 1. e4 e5 * [White "a"][Site "https://example.org/1"] 1. e4 e5 * [White "c"] *)");
  const BuildReport report = build("set");
  EXPECT_EQ(report.games, 3U);
  EXPECT_EQ(report.import.skipped, (Counts{{"duplicate", 1}, {"no_moves", 1}}));
}

TEST_F(Datasets, NumberEveryPositionOnce) {
  build("set");
  const Dataset dataset(folder / "set");
  FilterSettings settings;
  settings.since = "2020-03-20";
  Selection selection;
  selection.add(dataset, Filter(settings), {}, Part::All);

  uint64_t index = 0;
  GameRecord found;
  for (const GameRecord& game : games_in(dataset, Filter(settings), {}, Part::All)) {
    for (int ply = 0; ply < game.info.plies; ++ply) {
      ASSERT_EQ(selection.read_position(index++, found), ply);
      ASSERT_EQ(found.info, game.info);
    }
  }
  EXPECT_EQ(index, selection.positions());
  EXPECT_EQ(selection.games() + selection.rejected().at("date"), 1000U);
  EXPECT_EQ(selection.games(), 250U);
}

TEST_F(Datasets, SplitByGame) {
  build("set");
  const Dataset dataset(folder / "set");
  for (const char* by : {"hash", "time"}) {
    const auto train = games_in(dataset, Filter(), {by, 0.1}, Part::Train);
    const auto held = games_in(dataset, Filter(), {by, 0.1}, Part::Validation);
    std::set<int> seen;
    for (const auto* part : {&train, &held}) {
      for (const GameRecord& game : *part) EXPECT_TRUE(seen.insert(*game.info.elo[White]).second);
    }
    EXPECT_EQ(seen.size(), 1000U);
    EXPECT_NEAR(held.size(), 100, by[0] == 't' ? 0 : 30);
    const auto time = [](const GameRecord& game) { return game.info.time; };
    EXPECT_EQ(time(std::ranges::max(train, {}, time)) <= time(std::ranges::min(held, {}, time)),
              by[0] == 't');
  }
}

TEST_F(Datasets, NoticeDamage) {
  build("set");
  const std::string shard = "set/" + Dataset(folder / "set").shards()[1].entry().file;
  std::string bytes = read_file(folder / shard);
  bytes[1000] ^= 1;
  folder.write(shard, bytes);
  EXPECT_ERROR(games_in(Dataset(folder / "set"), Filter(), {}, Part::All), "checksum");
  folder.write(shard, bytes.substr(0, 500));
  EXPECT_ERROR(Dataset(folder / "set"), "is damaged");

  Json manifest = parse_json(read_file(folder / "set/manifest.json"));
  manifest["format_version"] = 3;
  folder.write("set/manifest.json", to_text(manifest));
  EXPECT_ERROR(Dataset(folder / "set"), "update Hunch");
}

TEST_F(Datasets, AnUnfinishedBuildIsRefusedAndCanBeRunAgain) {
  build("set");
  fs::remove(folder / "set/manifest.json");
  folder.write("set/" + std::string(kUnfinishedName), "");
  EXPECT_ERROR(Dataset(folder / "set"), "did not finish");
  pgn = folder.write("few.pgn", make_games(3));
  build("set");
  // The manifest, a shard and its origins.
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "set"), {}), 3);
}

TEST_F(Datasets, NothingIsLostToABuild) {
  build("set");
  EXPECT_ERROR(build("set"), "--overwrite");
  EXPECT_ERROR(build("", 2, true), "holds other files");
  pgn = folder.write("bad.pgn", "[Event \"a\"] 1. e5 *");
  EXPECT_ERROR(build("set", 2, true), "no game was kept (skipped: illegal_move 1)");
  EXPECT_EQ(games_in(Dataset(folder / "set"), Filter(), {}, Part::All).size(), 1000U);
  EXPECT_ERROR(build("new"), "no game was kept");
  EXPECT_FALSE(fs::exists(folder / "new"));
}

TEST(RealGames, TakeUnderFiveBytesAPlyWithClocks) {
  REQUIRE_TEST_DATA(data);
  const TempFolder folder;
  const BuildReport report =
      build_dataset({{data / "games/validation-recent.pgn.zst"}}, folder / "set", {});
  EXPECT_EQ(report.games, 1210U);
  EXPECT_EQ(report.positions, 82'522U);
  EXPECT_LT(report.bytes, 4 * report.positions);
}

}  // namespace
}  // namespace hunch
