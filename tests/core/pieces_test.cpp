#include "families/hunch/piece_inputs.h"

#include "model/network.h"
#include "model/preset.h"
#include "runtime/runtime.h"
#include "samples/networks.h"
#include "support/support.h"

namespace hunch {
namespace {

/// The encoder's inputs for some positions, by name.
class EncodedPieces {
 public:
  explicit EncodedPieces(std::initializer_list<std::string_view> fens) {
    for (const std::string_view fen : fens) {
      const Game game = game_of("", fen);
      encoder_->append(game, {}, MoveList(game.position()), batch);
    }
  }

  const std::vector<int32_t>& operator[](std::string_view name) const {
    const std::vector<InputSpec> inputs = encoder_->inputs();
    return batch.columns[std::ranges::find(inputs, name, &InputSpec::name) - inputs.begin()].ints;
  }

  Batch batch;

 private:
  std::unique_ptr<Encoder> encoder_ = make_encoder(preset_spec("hunch"));
};

std::vector<float> policy_of(const Model& model, const Batch& batch) {
  const Graph graph = build_network(model.spec, *make_encoder(model.spec)).for_play();
  Outputs outputs;
  make_runtime(graph, model.weights, {})->run(batch, outputs);
  return outputs[*graph.find_output(kPolicyOutput)];
}

constexpr std::string_view kRooks = "r6k/8/8/8/p7/8/8/R6K w - -";
constexpr std::string_view kKings = "8/8/8/8/8/k7/8/K7 b - -";

TEST(Pieces, AreListedThroughTheBatchFromTheMoversSide) {
  const EncodedPieces encoded({kRooks, kKings});
  EXPECT_EQ(encoded.batch.sizes.pieces, 7);
  // Black's king on a3 is on a6 from its own side.
  EXPECT_EQ(encoded["piece_squares"], (std::vector{0, 7, 24, 56, 63, 64 + 40, 64 + 56}));
  EXPECT_EQ(encoded["piece_owners"], (std::vector{0, 0, 0, 0, 0, 1, 1}));
  EXPECT_EQ(encoded["piece_places"], (std::vector{0, 1, 2, 3, 4, kSeats, kSeats + 1}));
  EXPECT_EQ(encoded["square_pieces"][24], 2);
  EXPECT_EQ(std::ranges::count(encoded["square_pieces"], -1), 128 - 7);
}

TEST(Pieces, KnowWhichBearsOnWhich) {
  const EncodedPieces encoded({kRooks});
  const auto relation = [&](int query, int key) {
    return encoded["piece_relations"][query * kSeats + key];
  };
  // The white rook attacks the pawn three ranks up, which does not attack it.
  EXPECT_EQ(relation(0, 2), (Relation{White, Black, true, false, (3 + 7) * 15 + 7}.index()));
  EXPECT_EQ(relation(2, 0), (Relation{Black, White, false, true, (7 - 3) * 15 + 7}.index()));
  // The pawn stands between the rooks.
  EXPECT_EQ(relation(0, 3), (Relation{White, Black, false, false, (7 + 7) * 15 + 7}.index()));
  EXPECT_EQ(relation(0, 5), -1);
  for (int index = 0; index < Relation::kCount; ++index)
    ASSERT_EQ(Relation::at(index).index(), index);
}

TEST(Pieces, APositionsAnswerDoesNotDependOnItsBatch) {
  const Model model = noisy_model(preset_spec("hunch"));
  const std::vector<float> alone = policy_of(model, EncodedPieces({kKings}).batch);
  const std::vector<float> together = policy_of(model, EncodedPieces({kStartFen, kKings}).batch);
  EXPECT_TRUE(all_near(std::span(together).last(alone.size()), alone, 1e-5));
}

TEST(Pieces, BeyondTheSeatsStillHaveTheirMoves) {
  constexpr std::string_view kCrowd =
      "rnbqkbnr/pppppppp/pppppppp/8/8/PPPPPPPP/PPPPPPPP/RNBQKBNR w - -";
  const EncodedPieces encoded({kCrowd});
  EXPECT_EQ(encoded.batch.sizes.pieces, kSeats);
  double total = 0;
  for (const float log : policy_of(noisy_model(preset_spec("hunch")), encoded.batch))
    total += std::exp(log);
  EXPECT_NEAR(total, 1, 1e-5);
}

TEST(Pieces, SettingsForSquaresNeedBlocksOverThem) {
  const auto build = [](const char* change) {
    const ModelSpec spec =
        spec_with({"square_blocks=0", "attack_messages=0", change}, preset_spec("hunch"));
    return build_network(spec, *make_encoder(spec));
  };
  EXPECT_ERROR(build("dynamic_bias=8"), "model.square_blocks");
  EXPECT_ERROR(build("attack_messages=8"), "model.square_blocks");
  EXPECT_ERROR(build("encoder=chessbook"), "model.trunk does not fit");
}

}  // namespace
}  // namespace hunch
