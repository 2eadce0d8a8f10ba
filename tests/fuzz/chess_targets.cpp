// Positions, moves, and the two conversations: UCI and Lichess's streams.
#include <sstream>

#include "bot/config.h"
#include "bot/game_state.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "fuzz.h"
#include "model/family.h"
#include "net/lichess.h"
#include "play/policy.h"
#include "practice/repertoire_report.h"
#include "predict/question.h"
#include "uci/engine.h"

namespace hunch::fuzz {
namespace {

constexpr std::string_view kBusyFen =
    "r3k2r/1P1pqpb1/bn2pnp1/2pPN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq c6 0 9";

std::string model_path() {
  static const fs::path path = scratch_file("model", tiny_model({.time_head = true}));
  return path.string();
}

void check_encoding(const Encoder& encoder, const Game& game, const MoveList& moves) {
  Batch batch;
  encoder.append(game, {}, moves, batch);
  const std::vector<InputSpec> inputs = encoder.inputs();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto known = [&](int32_t index) { return index >= -1 && index < inputs[i].vocabulary; };
    require(inputs[i].vocabulary == 0 || std::ranges::all_of(batch.columns[i].ints, known),
            "an encoder stays within its tables");
  }
}

void fen(std::string_view input) {
  static const auto all = [] {
    std::vector<std::unique_ptr<Encoder>> made;
    for (const std::string_view name : encoders().names())
      made.push_back(make_encoder({.encoder = std::string(name)}));
    made.push_back(make_encoder({.trunk = "pieces"}));
    std::erase_if(made, [](const auto& encoder) { return encoder->reads_whole_game(); });
    return made;
  }();
  const Position position = Position::from_fen(input);
  require(Position::from_fen(position.fen()) == position, "a FEN reads back");
  const MoveList moves(position);
  for (const Move move : moves) {
    MoveProblem problem{};
    require(try_parse_move(position, to_san(position, move), problem) == move, "SAN reads back");
    require(try_parse_move(position, to_uci(move), problem) == move, "UCI reads back");
  }
  if (moves.empty()) return;
  for (const auto& encoder : all) check_encoding(*encoder, Game(position), moves);
}

void moves(std::string_view input) {
  Game game(Position::from_fen(kBusyFen));
  if (Move quick{}; const size_t length = read_plain_san(game.position(), input, quick)) {
    MoveProblem problem{};
    require(try_parse_move(game.position(), input.substr(0, length), problem) == quick,
            "the two readers of moves agree");
  }
  game.play_text(input);
  for (int ago = 0; ago < game.plies(); ++ago) {
    require(MoveList(game.position(ago + 1)).index_of(game.last_move(ago)) >= 0,
            "only legal moves are read");
  }
}

void uci(std::string_view input) {
  // These take as long as they are told to, or open any file.
  for (const char* word : {"perft", "wait", "model"}) {
    if (to_lower(input).find(word) != std::string::npos) return;
  }
  std::istringstream in(std::string(input) + "\nstop\nisready\n");
  std::ostringstream out;
  run_uci(in, out, {.model = {model_path()}, .sampling = {}, .seed = 1});
  require(input.find("quit") != std::string_view::npos || out.str().ends_with("readyok\n"),
          "the engine is still there");
}

void request(std::string_view input) {
  static const auto predictor = open_predictor({model_path()});
  to_text(Question(parse_json(input)).ask(*predictor));
}

void lichess(std::string_view input) {
  std::optional<GameState> game;
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) {
    const Json event = json_or_null(line);
    reason_to_decline(event, {});
    if (!game) game.emplace(event, "bot");
    game->update(event.contains("state") ? event["state"] : event);
    require(game->time_to_move() >= 0, "there is never less than no time");
    game->to_pgn("site", "model", kDefaultElo);
  }
}

void repertoire(std::string_view input) {
  static const auto human = open_predictor({model_path()});
  const Repertoire lines{std::string(input), std::nullopt};
  const Json survey = survey_repertoire(lines, *human, {});
  double sum = 0;
  for (const Json& gap : survey["gaps"]) sum += gap["chance"].get<double>();
  require(sum < 1.001, "a game reaches at most one gap");
}

const bool kChessTargets =
    add_target("fen", {fen,
                       [] {
                         return Seeds{std::string(kBusyFen), "8/8/8/1k6/3Pp3/8/8/4KQ2 b - d3",
                                      "4k3/8/8/8/8/8/8/R3K2R w HA - 99 80"};
                       }}) &&
    add_target("moves", {moves,
                         [] {
                           return Seeds{"9. dxc6 e.p. 0-0 10. b8=Q ♜axb8 11.e1h1, Nf6-d5!? 1-0",
                                        "Nxf7 O-O bxa8(N) hxg2"};
                         }}) &&
    add_target("repertoire",
               {repertoire,
                [] {
                  return Seeds{
                      "1. d4 d5 (1... e6 {A [%cal Gc2c4] b} 2. c4 (2. e4) d5) 2. c4 e6 3. Nf3 *",
                      "[Orientation \"black\"]\n\n1. Sf3 Sf6 (1... Sc6 2. --) 2. Sg1 Sg8 *"};
                }}) &&
    add_target("uci", {uci,
                       [] {
                         return Seeds{
                             "uci\nsetoption name UCI_Elo value 1200\nposition startpos moves "
                             "e2e4 0000\ngo wtime 900 btime 80 winc 1\n",
                             "setoption name MultiPV value 3\nsetoption name UCI_Opponent value "
                             "GM 2800 human A\nsetoption name Temperature value 0.1\nsetoption "
                             "name TopP value 0.5\nucinewgame\n",
                             fmt::format("position fen {} moves e1g1\ngo ponder movetime 5 "
                                         "searchmoves h3g2\nponderhit\ngo infinite\n",
                                         kBusyFen)};
                       }}) &&
    add_target(
        "request",
        {request,
         [] {
           return Seeds{
               R"({"id":1,"moves":["e4"],"elo":[900,2000],"opponent_elo":7,"time_control":"60+1","clock":3.5,"opponent_clock":0,"result":"draw"})",
               fmt::format(R"({{"fen":"{}","moves":"O-O","time_control":180}})", kBusyFen)};
         }}) &&
    add_target(
        "lichess",
        {lichess, [] {
           return Seeds{
               R"({"type":"gameFull","rated":true,"variant":{"key":"standard"},"createdAt":1700000000000,"clock":{"initial":60000,"increment":0},"white":{"id":"bot","rating":1500,"title":"BOT"},"black":{"aiLevel":3},"initialFen":"startpos","state":{"moves":"e2e4","wtime":60000,"btime":60000,"expiration":{"idleMillis":5,"millisToMove":30000}}}
{"type":"gameState","moves":"e2e4 e7e5","wtime":100,"btime":5,"status":"outoftime","winner":"black","bdraw":true})",
               R"({"type":"challenge","challenge":{"id":"a","challenger":{"id":"b","rating":900,"title":"BOT"},"variant":{"key":"fromPosition"},"initialFen":"4k3/8/8/8/8/8/8/4K2R w K - 0 1","rated":false,"speed":"blitz","timeControl":{"limit":180,"increment":2}},"compat":{"bot":true}})"};
         }});

}  // namespace
}  // namespace hunch::fuzz
