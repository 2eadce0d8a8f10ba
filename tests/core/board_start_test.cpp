// First weights that know the board's shape.
#include "train/board_start.h"

#include <numeric>

#include "model/network.h"
#include "model/preset.h"
#include "samples/games.h"
#include "support/support.h"

namespace hunch {
namespace {

/// The first block's attention to a position, before any training.
class FirstAttention {
 public:
  explicit FirstAttention(const ModelSpec& spec)
      : spec_(spec), weights_(initial_weights(build_network(spec, *make_encoder(spec)), 1)) {
    start_from_board(spec, *make_encoder(spec), 1, weights_);
  }

  /// The score that `head` gives the token at the place `key`, from that at `query`.
  float score(std::span<const int32_t> tokens, int head, int query, int key) const {
    const int size = spec_.width / spec_.heads;
    float sum = 0;
    for (int row = head * size; row < (head + 1) * size; ++row)
      sum += project("query", row, tokens, query) * project("key", row, tokens, key);
    return sum;
  }

 private:
  float project(const std::string& name, int row, std::span<const int32_t> tokens,
                int place) const {
    const auto row_of = [&](const std::string& matrix, int index) {
      return weights_.at(matrix + ".weight").values.data() + int64_t{index} * spec_.width;
    };
    const float* weight = row_of("blocks.0.attention." + name, row);
    const auto dot = [&](const float* x) {
      return std::inner_product(x, x + spec_.width, weight, 0.0F);
    };
    return dot(row_of("embed.tokens", tokens[place])) + dot(row_of("embed.places", place));
  }

  ModelSpec spec_;
  Tensors weights_;
};

std::vector<int32_t> tokens_for(const ModelSpec& spec, const Game& game, Move move) {
  Batch batch;
  make_encoder(spec)->append(game, {}, MoveList(move), batch);
  return batch.columns[0].ints;
}

TEST(BoardStart, AMovesTokenLooksAtItsTwoSquares) {
  const ModelSpec spec = preset_spec("athena-small");
  const FirstAttention attention(spec);
  const Game game = game_of("e4 e5 Nf3 Nc6 Bc4 Bc5");
  const MoveList moves(game.position());
  std::array<int, 2> preferred{};
  for (const Move move : moves) {
    const std::vector<int32_t> tokens = tokens_for(spec, game, move);
    for (int head = 0; head < 2; ++head) {
      // A FEN starts with the side to move, and goes on from a8.
      const auto score = [&](Square square) {
        return attention.score(tokens, head, 77, 1 + (square ^ 56));
      };
      const float own = score(head == 0 ? move.to() : move.from());
      for (Square other = 0; other < 64; ++other) preferred[head] += score(other) > own ? 1 : 0;
    }
  }
  // Random weights would prefer half of the other 63 squares.
  for (const int count : preferred) EXPECT_LT(count, 2 * moves.size());
}

TEST(BoardStart, EachHeadLooksAlongOneKindOfLine) {
  const ModelSpec spec = preset_spec("recurrent", {{"model.width=48", "model.heads=4"}});
  const FirstAttention attention(spec);
  const Game game;
  const std::vector<int32_t> tokens = tokens_for(spec, game, MoveList(game.position())[0]);
  const auto lines_of = [](Square square) {
    const int file = file_of(square);
    const int rank = rank_of(square);
    return std::array{file, rank, file + rank, file - rank};
  };
  const auto mean_score = [&](int head, int line) {
    float sum = 0;
    float pairs = 0;
    for (Square query = 0; query < 64; ++query) {
      for (Square key = 0; key < 64; ++key) {
        if (key == query || lines_of(key)[line] != lines_of(query)[line]) continue;
        sum += attention.score(tokens, head, query, key);
        ++pairs;
      }
    }
    return sum / pairs;
  };
  for (int head = 0; head < 4; ++head) {
    for (int line = 0; line < 4; ++line) {
      if (line == head) continue;
      EXPECT_GT(mean_score(head, head), mean_score(head, line) + 1);
    }
  }
}

}  // namespace
}  // namespace hunch
