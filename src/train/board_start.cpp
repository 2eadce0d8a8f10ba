#include "train/board_start.h"

#include <algorithm>
#include <cmath>

#include "model/tokens/move_tokens.h"
#include "util/hash.h"
#include "util/random.h"

namespace hunch {
namespace {

// A square's code has four channels for each line through it: its file, its rank and its diagonals.
constexpr int kLines = 4;
constexpr int kLineChannels = 4;
constexpr int kCodeChannels = kLines * kLineChannels;

// Where a token has the code of its own square, and a move's token those of its two. All else that
// a token says comes after them.
constexpr int kOwnSquare = 0;
constexpr int kDestination = kCodeChannels;
constexpr int kOrigin = 2 * kCodeChannels;

std::span<float> row_of(Tensor& matrix, int64_t row) {
  return std::span(matrix.values).subspan(row * matrix.shape[1], matrix.shape[1]);
}

void scale(std::span<float> values, float factor) {
  for (float& value : values) value *= factor;
}

/// Adds two waves across each line, so that the codes of two squares agree on the lines they share.
void add_code(Square square, float size, std::span<float> channels) {
  const auto file = static_cast<float>(file_of(square)) - 3.5F;
  const auto rank = static_cast<float>(rank_of(square)) - 3.5F;
  size_t channel = 0;
  for (const float line : {file, rank, file + rank, file - rank}) {
    for (const float frequency : {0.6F, 1.9F}) {
      channels[channel++] += size * std::cos(frequency * line);
      channels[channel++] += size * std::sin(frequency * line);
    }
  }
}

/// The encoders that have a token for each move read the board from a8.
void add_codes_of_move(int token, float size, std::span<float> channels) {
  const Move move = move_of_token(token);
  add_code(move.to() ^ 56, size, channels);
  add_code(move.from() ^ 56, size, channels.subspan(kCodeChannels));
}

/// The tokens for moves, where there are any, come last.
int64_t first_move_token(int64_t vocabulary) {
  return vocabulary > kMoveTokens ? vocabulary - kMoveTokens : vocabulary;
}

bool has_moves(int64_t vocabulary) { return first_move_token(vocabulary) < vocabulary; }

int coded_channels(int64_t vocabulary) {
  return has_moves(vocabulary) ? kOrigin + kCodeChannels : kCodeChannels;
}

void start_embeddings(int first_square, Tensor& tokens, Tensor& places) {
  constexpr float kCodeSize = 0.7F;
  constexpr float kNoiseKept = 0.3F;
  constexpr float kContentGain = 1.4F;
  const int64_t vocabulary = tokens.shape[0];
  const int coded = coded_channels(vocabulary);
  const auto make_way_for_codes = [&](std::span<float> row) {
    scale(row.first(coded), kNoiseKept);
    scale(row.subspan(coded), kContentGain);
  };
  const int64_t first_move = first_move_token(vocabulary);
  for (int64_t token = 0; token < first_move; ++token) make_way_for_codes(row_of(tokens, token));
  for (int move = 0; first_move + move < vocabulary; ++move) {
    const std::span row = row_of(tokens, first_move + move);
    scale(row, kNoiseKept);
    add_codes_of_move(move, kCodeSize, row.subspan(kDestination));
  }
  for (int place = 0; place < places.shape[0]; ++place) {
    const std::span row = row_of(places, place);
    if (const int square = place - first_square; square >= 0 && square < 64) {
      scale(row, kNoiseKept);
      add_code(square, kCodeSize, row.subspan(kOwnSquare));
    } else {
      make_way_for_codes(row);
    }
  }
}

/// The queries and keys of one block.
class HeadAimer {
 public:
  HeadAimer(const ModelSpec& spec, int block, Tensors& weights)
      : queries_(weights.at(fmt::format("blocks.{}.attention.query.weight", block))),
        keys_(weights.at(fmt::format("blocks.{}.attention.key.weight", block))),
        head_size_(spec.width / spec.heads),
        has_moves_(has_moves(weights.at("embed.tokens.weight").shape[0])) {
    constexpr float kNoiseKept = 0.5F;
    scale(queries_.values, kNoiseKept);
    scale(keys_.values, kNoiseKept);
  }

  /// A square looks along one of its lines, and a move along that of its destination.
  void aim_along_line(int head) {
    constexpr float kGain = 1.3F;
    const int line = head % kLines * kLineChannels;
    connect(keys_, head, kOwnSquare + line, kLineChannels, kGain);
    connect(queries_, head, kOwnSquare + line, kLineChannels, kGain);
    if (has_moves_) connect(queries_, head, kDestination + line, kLineChannels, kGain);
  }

  /// A move looks at the square whose file and rank it has from the channel `code` on.
  void aim_at_square(int head, int code) {
    constexpr float kGain = 2.5F;
    connect(keys_, head, kOwnSquare, 2 * kLineChannels, kGain);
    connect(queries_, head, code, 2 * kLineChannels, kGain);
  }

 private:
  void connect(Tensor& matrix, int head, int first_channel, int count, float gain) const {
    for (int i = 0; i < count; ++i)
      row_of(matrix, head * head_size_ + i)[first_channel + i] += gain;
  }

  Tensor& queries_;
  Tensor& keys_;
  int head_size_;
  bool has_moves_;
};

/// Where one token gives the answer, half of the last block's heads are left to see the whole
/// board.
void start_attention(const ModelSpec& spec, const Encoder& encoder, Tensors& weights) {
  const bool one_answers = encoder.row_per_move() || spec.answers_from_first_token();
  for (int block = 0; block < spec.depth; ++block) {
    HeadAimer aimer(spec, block, weights);
    const int aimed = one_answers && block == spec.depth - 1 ? spec.heads / 2 : spec.heads;
    for (int head = 0; head < aimed; ++head) {
      if (encoder.row_per_move() && block == 0 && head < 2) {
        aimer.aim_at_square(head, head == 0 ? kDestination : kOrigin);
      } else {
        aimer.aim_along_line(head);
      }
    }
  }
}

/// In a head with a row for each move, moves that share a square start out alike.
void start_move_head(Tensor& head, Random random) {
  constexpr float kCodeSize = 0.2F;
  constexpr double kDeviation = 0.14;
  Tensor by_square = {{64, head.shape[1]}, std::vector<float>(64 * head.shape[1])};
  for (float& value : by_square.values) value = static_cast<float>(kDeviation * random.normal());
  for (int token = 0; token < kMoveTokens; ++token) {
    const std::span row = row_of(head, token);
    const Move move = move_of_token(token);
    add_codes_of_move(token, kCodeSize, row);
    for (size_t channel = size_t{2} * kCodeChannels; channel < row.size(); ++channel)
      row[channel] += row_of(by_square, channel % 2 == 0 ? move.from() : move.to())[channel];
  }
}

}  // namespace

void check_board_start(const ModelSpec& spec, const Encoder& encoder) {
  const std::vector<InputSpec> inputs = encoder.inputs();
  const auto tokens = std::ranges::find(inputs, "tokens", &InputSpec::name);
  if (tokens == inputs.end() || encoder.reads_whole_game() ||
      !equals_ignoring_case(spec.trunk, "transformer")) {
    fail("train.board_start is for a transformer that reads the board as plain tokens");
  }
  const int least_width = coded_channels(tokens->vocabulary) + kCodeChannels;
  if (spec.width < least_width || spec.width / spec.heads < 2 * kLineChannels) {
    fail("train.board_start needs a model.width of at least {} here, and {} for each head",
         least_width, 2 * kLineChannels);
  }
}

void start_from_board(const ModelSpec& spec, const Encoder& encoder, uint64_t seed,
                      Tensors& weights) {
  start_embeddings(encoder.first_square(), weights.at("embed.tokens.weight"),
                   weights.at("embed.places.weight"));
  start_attention(spec, encoder, weights);
  for (auto& [name, tensor] : weights) {
    // The heads share their noise, so that what one teaches the trunk serves the other.
    if (name.ends_with(".moves.weight") && tensor.shape[0] == kMoveTokens)
      start_move_head(tensor, Random(seed, hash_bytes("moves")));
  }
}

}  // namespace hunch
