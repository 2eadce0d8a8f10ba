// Files of games, puzzles and labels, and shards.
#include "data/formats/format.h"
#include "data/formats/json_lines.h"
#include "data/store/game_codec.h"
#include "data/store/record_bytes.h"
#include "data/store/shard.h"
#include "fuzz.h"

namespace hunch::fuzz {
namespace {

constexpr std::string_view kGames = R"([Event "A \"b\""]
[White "Zoë"]
[WhiteElo "1500"]
[BlackTitle "BOT"]
[UTCDate "2020.01.31"]
[UTCTime "12:00:01"]
[TimeControl "60+1"]
[Termination "Time forfeit"]

1. e4 { [%eval 0.2] [%clk 0:01:00] } 1... e5 { [%eval #-3] [%clk 0:00:59.5] } (1... c5 $1) 2. Nf3!? ; a note
Nc6 3. Bb5 a6 4. O-O 1-0

[FEN "4k3/P7/8/8/8/8/8/4K3 w - - 0 1"]
[TimeControl "40/7200:3600"]
[HunchPlies "0 1"]

1. a8=Q+ {[%emt 0:00:03]} Ke7 *
)";

constexpr std::string_view kPuzzles =
    "PuzzleId,FEN,Moves,Rating,Themes\n"
    "a,6k1/5ppp/8/8/8/8/1r6/R3K3 b Q - 0 1,b2c2 a1a8,900,\"mate short\"\n";

constexpr std::string_view kLabels =
    R"({"fen":"4k3/8/8/8/8/8/8/R3K3 w Q -","move":"e1c1","cp":512.5,"depth":9,"scores":[{"move":"a1a7","mate":7},{"move":"Kd2","win_probability":0.9}]})"
    "\n"
    R"({"fen":"4k3/8/8/8/8/8/8/R3K3 b - -","evals":[{"depth":20,"pvs":[{"cp":700,"line":"e8e7 a1a6"}]}]})";

/// Does with a record what training, measuring and exporting do.
void use(const GameRecord& record) {
  Game game(record.start);
  for (int ply = 0; ply <= record.info.plies; ++ply) {
    game.follow(record.moves, ply);
    if (ply < record.info.plies) {
      record.context(ply);
      record.think_seconds(ply);
    }
    if (record.info.kind == RecordKind::Game ? ply < record.info.plies
                                             : record.label_at(ply) != nullptr)
      write_json_line(record, ply, game.position());
  }
  write_pgn(record);
}

std::vector<GameRecord> records_in(RecordSource& source) {
  std::vector<GameRecord> records;
  while (const auto text = source.next()) {
    if (Parsed parsed = source.parse(*text); auto* record = std::get_if<GameRecord>(&parsed))
      records.push_back(std::move(*record));
  }
  return records;
}

void check_records(RecordSource& source) {
  for (const GameRecord& record : records_in(source)) {
    try {
      std::string bytes;
      encode_game(record, bytes);
      GameRecord decoded;
      decode_game(bytes, decoded);
      require(decoded.start == record.start && decoded.moves == record.moves &&
                  decoded.info.labels == record.info.labels,
              "a record reads back from a dataset");
      use(decoded);
    } catch (const Error& error) {
      require(false, error.what());
    }
    if (record.info.kind != RecordKind::Game) continue;
    const auto again = parse_pgn({write_pgn(record)});
    const auto* game = std::get_if<PgnGame>(&again);
    require(game != nullptr && to_record(*game).moves == record.moves,
            "a game reads back from PGN");
  }
}

void text(std::string_view input) {
  check_records(*open_records(open_text(source_of(std::string(input)), "it")));
}

void bag(std::string_view input) {
  std::atomic<uint64_t> bytes_read = 0;
  check_records(*open_records(scratch_file("it.bag", input), &bytes_read));
}

Seeds bag_seeds() {
  using namespace std::string_literals;
  const std::string half = "\x3F\xE0\0\0\0\0\0\0"s;
  std::string bytes;
  std::vector<uint64_t> ends;
  for (const std::string& rest : {"a1a7"s, half, "\4e1d2" + half, "\4a1a2" + half + "\0\3"s}) {
    put_text(bytes, "4k3/8/8/8/8/8/8/R3K3 w - - 0 1");
    ends.push_back((bytes += rest).size());
  }
  return {bytes.append(reinterpret_cast<const char*>(ends.data()), ends.size() * sizeof(uint64_t))};
}

/// The last byte is the number of games. No checksum stands in the way.
void shard(std::string_view input) {
  if (input.empty()) return;
  const fs::path path = scratch_file("shard", input.substr(0, input.size() - 1));
  const Shard opened(path.parent_path(),
                     {"shard", static_cast<uint8_t>(input.back()), 0, input.size() - 1, ""});
  GameRecord record;
  for (size_t game = 0; game < opened.games(); ++game) {
    count_positions(opened.record(game), false);
    decode_game(opened.record(game), record);
    use(record);
  }
}

Seeds shard_seeds() {
  Seeds seeds;
  const fs::path folder = scratch_file("shard", "").parent_path();
  for (const std::string_view file : {kGames, kPuzzles, kLabels}) {
    ShardWriter writer;
    for (const GameRecord& record : records_in(*open_records(source_of(std::string(file))))) {
      std::string bytes;
      encode_game(record, bytes);
      writer.add(bytes, record.info.positions(false));
    }
    const ShardEntry entry = writer.flush(folder, 0);
    seeds.push_back(read_file(folder / entry.file) + static_cast<char>(entry.games));
  }
  return seeds;
}

const bool kDataTargets =
    add_target("pgn", {text,
                       [] {
                         return Seeds{std::string(kGames), std::string("\xFF\xFE"
                                                                       "e\0"
                                                                       "4\0",
                                                                       6)};
                       }}) &&
    add_target("puzzles", {text,
                           [] {
                             return Seeds{std::string(kPuzzles),
                                          "PGN;Moves\r\n\"1. f3\ne5\";g2g4 d8h4\r\n"};
                           }}) &&
    add_target(
        "labels",
        {text,
         [] { return Seeds{std::string(kLabels), "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7;\n"}; }}) &&
    add_target("bag", {bag, bag_seeds}) && add_target("shard", {shard, shard_seeds});

}  // namespace
}  // namespace hunch::fuzz
