// The runtime's arithmetic, compiled once for each instruction set and chosen when the program
// runs. Matrices are row-major, and no pointer needs to be aligned.
//
// A product works on 32-bit words, each of which holds one fp32, two bf16 or four int8 values from
// along the depth. With n words to a row, word j holds the values j, j + n, j + 2n and j + 3n, so
// that they are put together without a shuffle. Words are kept in arrays of float.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "graph/executor.h"

namespace hunch {

constexpr size_t word_count(size_t depth, Precision precision) {
  const size_t per_word = size_t{1} << static_cast<int>(precision);
  return (depth + per_word - 1) / per_word;
}

/// Packed rows are padded to whole vectors, and no target's are wider than this.
inline constexpr size_t kWidestVector = 16;
/// A product can be split at any multiple of this many columns.
inline constexpr size_t kWidestPanel = 64;

constexpr size_t padded(size_t count) {
  return (count + kWidestVector - 1) / kWidestVector * kWidestVector;
}

/// In int8, each column's scale and sum follow the words.
constexpr size_t packed_size(size_t depth, size_t columns, Precision precision = Precision::Fp32) {
  return (word_count(depth, precision) + (precision == Precision::Int8 ? 2 : 0)) * padded(columns);
}

/// b[k][n] = source[k * depth_stride + n * column_stride]. One of the strides is 1.
struct Matrix {
  const float* source;
  size_t depth;
  size_t columns;
  size_t depth_stride;
  size_t column_stride;
};

/// out = activation(a b + bias) * factor + addend, where each of the three may be null.
struct Product {
  const float* a;  ///< Words. In fp32 they are the values themselves.
  size_t a_stride;
  const float* packed_b;  ///< From Kernels::pack().
  size_t rows;
  size_t depth;
  size_t columns;
  float* out;
  size_t out_stride;
  /// A row of `a` stands for row_scale * its values + row_offset. int8 needs both, and the others
  /// take only a scale.
  const float* row_scale = nullptr;
  const float* bias = nullptr;
  Activation activation = Activation::None;
  const float* addend = nullptr;  ///< Laid out like `out`. Without a factor it may be `out`.
  const float* factor = nullptr;  ///< Laid out like `out`.
  Precision precision = Precision::Fp32;
  const float* row_offset = nullptr;
  /// Between the words of a row of `a`. With an `a_stride` of 1, `a` is transposed.
  size_t a_word_stride = 1;
  /// Only these columns are computed.
  size_t first_column = 0;
  size_t last_column = SIZE_MAX;
  /// In fp32, if not 0: `packed_b` is a plain matrix of whole vectors, with rows this far apart.
  size_t b_stride = 0;
};

/// One position's attention. Rows are `heads * head_size` wide.
struct Attention {
  const float* queries;
  const float* keys;
  const float* values;
  const float* bias;  ///< [heads, query_count, key_count], or null.
  size_t query_count;
  size_t key_count;
  size_t heads;
  size_t head_size;
  float scale;
  bool causal;
  float* out;
  float* scratch;  ///< attention_scratch() floats.
  /// In int8 it stays in fp32: bf16, which only some CPUs have, would change how all that follows
  /// is rounded.
  Precision precision = Precision::Fp32;
  /// Only these heads are computed.
  size_t first_head = 0;
  size_t last_head = SIZE_MAX;
};

/// The pairs among one position's first `count` seats.
struct Pairs {
  const int32_t* relations;  ///< For each pair, its row in a table [relations, heads].
  size_t stride;             ///< Of the rows of `relations`.
  size_t count;
  size_t heads;
};

/// Attention takes its queries in blocks of this many, whose scores then stay in the first cache.
inline constexpr size_t kQueryBlock = 96;

/// What one head needs, and then what the queries and keys of all heads need as bf16.
constexpr size_t head_scratch(size_t key_count, size_t head_size) {
  return (4 * padded(head_size) + 3 * kQueryBlock) * (padded(key_count) + kWidestVector) +
         kQueryBlock * (2 + 2 * padded(head_size));
}
constexpr size_t score_words_size(size_t query_count, size_t key_count, size_t width) {
  return (query_count + kWidestVector + padded(key_count)) * padded(width / 2);
}

/// Enough for the gradient too.
constexpr size_t attention_scratch(size_t query_count, size_t key_count, size_t heads,
                                   size_t head_size) {
  return head_scratch(key_count, head_size) +
         2 * score_words_size(query_count, key_count, heads * head_size);
}

/// An attention's result, and the gradients by that and by its operands.
struct AttentionGradients {
  const float* result;
  const float* out;
  // These three are written.
  float* queries;
  float* keys;
  float* values;
  float* bias;  ///< Added to, unless it is null.
};

/// One position's tokens, and the direction to go through them in.
struct Sequence {
  const float* x;
  size_t tokens;
  size_t width;
  bool reversed;

  /// The token that comes `turn`th.
  size_t token(size_t turn) const { return reversed ? tokens - 1 - turn : turn; }
};

/// The operands of Graph::scan().
struct Scan {
  static constexpr size_t kMostStates = 64;

  Sequence sequence;
  const float* steps;
  const float* rates;
  const float* write;
  const float* read;
  size_t states;
};

struct Norm {
  const float* x;
  size_t rows;
  size_t width;
  NormKind kind;
  float epsilon;
};

/// Rows that are to be the left side of a product.
struct Narrowing {
  Norm rows;
  bool normalize;  ///< Without a gain or a bias. If not, `rows.kind` and `rows.epsilon` are unused.
  Precision precision;
  /// What is written. fp32 gives only scales, for the rows as they are, and so leaves a layer
  /// norm's centring to the weights. bf16 gives only words.
  float* words;
  float* scales;
  float* offsets;
};

/// A linear layer's backward pass, in fp32 or bf16. Each of the last three gradients may be null.
struct LinearGradient {
  size_t rows;
  size_t in;
  size_t out;
  Precision precision;
  const float* x;              ///< Words.
  const float* packed_weight;  ///< With a depth of `out`.
  /// If the layer has a ReLU, one of these is its result: as it is, or as words of bf16.
  const float* relu_result;
  const float* relu_words;
  float* d_out;     ///< With a ReLU it may be overwritten.
  float* d_weight;  ///< Added to.
  float* d_bias;    ///< Added to.
  float* d_x;       ///< Added to if it `accumulates`.
  bool accumulates;
  float* scratch;  ///< linear_gradient_scratch() floats.
};

constexpr size_t linear_gradient_scratch(size_t rows, size_t in, size_t out) {
  return packed_size(rows + 3, in) + packed_size(rows + 3, out);
}

/// What training adds. A pointer named d_x is the gradient of the loss by x.
struct GradientKernels {
  void (*linear)(const LinearGradient& gradient);
  /// out [m, n] += the transpose of a [rows, m], times b [rows, n]. `scratch` has room for both,
  /// packed.
  void (*add_outer_products)(const float* a, const float* b, size_t rows, size_t m, size_t n,
                             float* out, float* scratch);
  /// Turns the gradient by an activation's result into that by its input `x`, in place. For a ReLU,
  /// `x` may be the result.
  void (*activation)(const float* x, size_t count, Activation activation, float* gradient);
  /// Adds to `d_x` if it `accumulates`, and always to the other two, which may be null with `gain`.
  void (*norm)(const Norm& norm, const float* gain, const float* d_out, bool accumulates,
               float* d_x, float* d_gain, float* d_bias);
  void (*attention)(const Attention& attention, const AttentionGradients& d);
  /// Adds each pair's part of `d_bias` [heads, count, count] to its row of `d_table`.
  void (*look_up_biases)(const Pairs& pairs, const float* d_bias, float* d_table);
  /// out [width] += the sum of the rows of a [rows, width], each times its row of `b` if not null.
  void (*add_rows)(const float* a, const float* b, size_t rows, size_t width, float* out);
  /// Adds each row of `d_out` to the rows of `d_table` that its `slots` indices name.
  void (*embed)(const float* d_out, size_t width, const int32_t* indices, size_t rows, size_t slots,
                float* d_table);
  /// Adds to the gradients by x, steps, rates, write and read. `scratch` takes a widest vector for
  /// each state, before the first token and after each.
  void (*scan)(const Scan& scan, const float* d_out, std::span<float* const, 5> gradients,
               float* scratch);
};

struct Kernels {
  const char* name;

  /// Lays out the right side of a product, as panels of as many columns as a register tile holds.
  /// int8 has a scale for each column.
  void (*pack)(const Matrix& matrix, Precision precision, float* packed);
  /// int8 has a scale and an offset for each row.
  void (*narrow)(const Narrowing& narrowing);
  void (*product)(const Product& product);
  void (*attention)(const Attention& attention);
  /// Writes an attention's bias [heads, count, count].
  void (*look_up_biases)(const Pairs& pairs, const float* table, float* bias);

  /// `gain` and `bias` may be null.
  void (*norm)(const Norm& norm, const float* gain, const float* bias, float* out);
  void (*activate)(const float* x, size_t count, Activation activation, float* out);

  /// `a` and `out` are [repeats, count], and `b` is [count]. `out` may be `a`.
  void (*add)(const float* a, const float* b, size_t repeats, size_t count, float* out);
  void (*multiply)(const float* a, const float* b, size_t repeats, size_t count, float* out);

  /// For each of `rows` lists of `slots` indices, the sum of those rows of the table, and of its
  /// row of `addend` if that is not null. An index of -1 is empty.
  void (*embed)(const float* table, size_t width, const int32_t* indices, size_t rows, size_t slots,
                const float* addend, float* out);
  /// The mean of the rows of x [rows, width].
  void (*mean)(const float* x, size_t rows, size_t width, float* out);
  /// Returns the highest result.
  float (*log_softmax)(const float* x, size_t count, float* out);
  /// `taps` is [count, width].
  void (*causal_convolution)(const Sequence& sequence, const float* taps, size_t count, float* out);
  void (*scan)(const Scan& scan, float* out);

  /// Multiplies and adds in registers only, to measure the core's peak. Returns the number of
  /// operations, and leaves a result in `sink` so that they cannot be optimised away.
  double (*peak_loop)(Precision precision, size_t iterations, float* sink);

  GradientKernels gradient;
};

/// Every set that this CPU can run, fastest first.
std::span<const Kernels* const> available_kernels();

/// The fastest set, or the one that the environment variable HUNCH_SIMD names.
const Kernels& default_kernels();

}  // namespace hunch
