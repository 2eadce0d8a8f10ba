// What must hold of every game, tried on seeded random ones.
#include "chess/movegen.h"
#include "data/store/game_codec.h"
#include "model/family.h"
#include "model/network.h"
#include "play/policy.h"
#include "samples/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

GameRecord random_record(Random& random) {
  const Game opening = random_game(random, random.chance(0.5) ? 0 : random.below(40));
  GameRecord record;
  record.start = opening.position();
  GameInfo& info = record.info;
  info.has_clocks = random.chance(0.5);
  const bool scored = random.chance(0.5);
  info.time_control = {60.0 * (1 + random.below(30)), 1.0 * random.below(30)};
  std::array clocks = {info.time_control->base, info.time_control->base};
  Game game(record.start);
  for (int left = 1 + random.below(200); left > 0 && !game.outcome(false); --left) {
    const MoveList moves(game.position());
    game.play(record.moves.emplace_back(moves[random.below(moves.size())]));
    double& clock = clocks[left % 2];
    clock += info.time_control->increment - random.below(1 + static_cast<int>(clock / 2)) / 2.0;
    if (info.has_clocks) record.clocks.emplace_back(clock);
    if (scored) record.evals.emplace_back(Evaluation{random.below(60) - 30, random.chance(0.1)});
  }
  info.plies = game.plies();
  info.labels = scored ? info.plies : 0;
  for (const Color color : kColors) {
    for (int i = random.below(9); i > 0; --i) {
      constexpr std::array kLetters = {"a", "Z", "é", "棋", "\"", "\\", "]", "[", "{", ";", "%"};
      info.players[color] += kLetters[random.below(static_cast<int>(kLetters.size()))];
    }
    if (random.chance(0.8)) info.elo[color] = 1 + random.below(kHighestRating);
  }
  info.speed = info.time_control->speed();
  info.time = random.below(2'000'000'000);
  info.result = static_cast<Result>(random.below(4));
  return record;
}

void expect_same(const GameRecord& found, const GameRecord& record) {
  EXPECT_TRUE(found.info == record.info && found.start == record.start &&
              found.moves == record.moves && found.clocks == record.clocks &&
              found.evals == record.evals)
      << write_pgn(record) << write_pgn(found);
}

TEST(AnyGame, SurvivesADatasetAndPgn) {
  Random random(1);
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    const GameRecord record = random_record(random);
    if (record.moves.empty()) continue;
    std::string bytes;
    encode_game(record, bytes);
    GameRecord decoded;
    decode_game(bytes, decoded);
    expect_same(decoded, record);
    const std::string text = write_pgn(record);
    const auto parsed = parse_pgn({text});
    ASSERT_TRUE(std::holds_alternative<PgnGame>(parsed))
        << std::get<PgnFault>(parsed).detail << text;
    expect_same(to_record(std::get<PgnGame>(parsed)), record);
  }
}

/// Clears the one thing that a network is told of its real colour, and the count of plies.
void blind(Model& model) {
  for (auto& [name, tensor] : model.weights) {
    if (name == "embed.planes.weight") {
      for (size_t plane = 108; plane < tensor.values.size(); plane += 112) tensor.values[plane] = 0;
    }
    if (name.find("globals") != std::string::npos) std::ranges::fill(tensor.values, 0);
  }
}

TEST(AnyEncoderFromTheMoversSide, GivesTheSameAnswersWithTheColoursSwapped) {
  const std::vector<ModelSpec> specs = {
      {.history_planes = 3},
      {.encoder = "chessbook", .policy = "squares"},
      {.encoder = "gpt", .square_bias = false, .result_head = false, .policy = "vocabulary"},
      {.encoder = "maia1"},
      {.encoder = "maia3", .history_planes = 7, .dynamic_bias = 4}};
  for (const std::string_view name : encoders().names()) {
    const bool turns = make_encoder({.encoder = std::string(name)})->point_of_view(Black) == Black;
    EXPECT_EQ(std::ranges::count(specs, name, &ModelSpec::encoder), turns ? 1 : 0) << name;
  }
  for (ModelSpec spec : specs) {
    spec.width = spec.policy_width = 16;
    spec.depth = 1;
    Model model = noisy_model(spec);
    blind(model);
    const auto predictor = make_predictor(model, spec.encoder);
    Random random(2);
    for (int i = 0; i < 40; ++i) {
      const Game game = random_game(random, random.below(150));
      Game mirrored(game.start().relative_to(Black));
      for (const Move move : game.moves()) mirrored.play(move.relative_to(Black));
      const Prediction seen = predictor->predict(mirrored, {1200, 1900});
      for (const MovePrediction& move : predictor->predict(game, {1200, 1900}).moves) {
        const auto twin =
            std::ranges::find(seen.moves, move.move.relative_to(Black), &MovePrediction::move);
        ASSERT_NEAR(twin->p, move.p, 1e-5) << spec.encoder << " " << game.position().fen();
      }
    }
  }
}

}  // namespace
}  // namespace hunch
