// Attention and its gradient, where the CPU has a dot product of bf16. The guard lets this file in
// once for each target.
#if defined(HUNCH_BF16_ATTENTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUNCH_BF16_ATTENTION_INL_H
#undef HUNCH_BF16_ATTENTION_INL_H
#else
#define HUNCH_BF16_ATTENTION_INL_H
#endif

#include "runtime/kernels/attention_weights-inl.h"

#if HWY_NATIVE_DOT_BF16

HWY_BEFORE_NAMESPACE();
namespace hunch::HWY_NAMESPACE {

// Here a word holds two neighbours, unlike elsewhere. So a head's words lie together, and the rows
// of all heads are narrowed and transposed in one go.

HWY_INLINE Vec neighbour_words(Vec first, Vec second) {
  return hn::BitCast(kTag,
                     hn::OrderedDemote2To(hn::Repartition<hwy::bfloat16_t, Tag>(), first, second));
}

/// Stores a row of a tile as words. `out` is the start of the whole row.
struct StoreWords {
  template <size_t Vectors>
  static HWY_INLINE void row(const Registers<Vec, Vectors>& values, size_t column, float* out) {
    unrolled<(Vectors + 1) / 2>([&](size_t i) HUNCH_INLINE_LAMBDA {
      store(neighbour_words(values[2 * i], 2 * i + 1 < Vectors ? values[2 * i + 1] : splat(0)),
            out + column / 2 + i * kLanes);
    });
  }
};

/// The scores of some heads: a [queries, width] tensor times the transpose of a [keys, width] one.
class ScoreWords {
 public:
  /// It takes score_words_size() floats of `room`.
  ScoreWords(const Attention& a, const float* by_query, const float* by_key, float* room)
      : offset_(a.first_head * a.head_size),
        words_((std::min(a.heads, a.last_head) * a.head_size - offset_) / 2),
        rows_(room),
        columns_(room + (a.query_count + kScoreRows) * padded(words_)) {
    const auto words_of = [width = a.heads * a.head_size, count = 2 * words_](
                              const float* x, size_t row, size_t word) HUNCH_INLINE_LAMBDA {
      return neighbour_words(load_part(x + row * width, count, 2 * word),
                             load_part(x + row * width, count, 2 * word + kLanes));
    };
    const size_t words = words_;
    by_query += offset_;
    by_key += offset_;
    for (size_t row = 0, rows = a.query_count; row < rows; ++row, room += padded(words)) {
      for (size_t word = 0; word < words; word += kLanes)
        store(words_of(by_query, row, word), room + word);
    }
    // A tile may go past the last row.
    std::fill(room, columns_, 0.0F);
    pack_words(words, a.key_count, true, columns_,
               [=](size_t key, size_t word)
                   HUNCH_INLINE_LAMBDA { return words_of(by_key, key, word); });
  }

  ScoreSides sides(const HeadBlock& h) const {
    const size_t first = (h.offset - offset_) / 2;
    return {rows_ + h.first * padded(words_) + first,
            padded(words_),
            columns_,
            words_,
            first,
            h.a.head_size / 2};
  }

 private:
  size_t offset_;
  size_t words_;
  float* rows_;
  float* columns_;
};

/// Packs `factor` times a matrix whose columns lie side by side, with neighbouring rows in a word.
HWY_INLINE void pack_neighbours(const Matrix m, float factor, float* packed) {
  const auto part = [=](size_t row, size_t column) HUNCH_INLINE_LAMBDA {
    if (row == m.depth) return splat(0);
    return hn::Mul(load(m.source + row * m.depth_stride + column, m.columns - column),
                   splat(factor));
  };
  pack_words(word_count(m.depth, Precision::Bf16), m.columns, false, packed,
             [=](size_t word, size_t column) HUNCH_INLINE_LAMBDA {
               return Bf16::word(part(2 * word, column), part(2 * word + 1, column));
             });
}

inline bool suits_bf16(const Attention& a) {
  return a.precision == Precision::Bf16 && !a.causal && a.head_size % 2 == 0;
}

/// The part of the scratch space that lasts from head to head.
inline float* room_for_words(const Attention& a) {
  return a.scratch + head_scratch(a.key_count, a.head_size);
}

/// False if the head has to be done in fp32 after all.
inline bool attend_in_bf16(HeadBlock h, const ScoreWords& scores) {
  pack_neighbours(h.by_key(h.a.values), 1, h.values);
  while (h.next()) {
    if (!quick_weights<Bf16, StoreWords>(h, scores.sides(h))) return false;
    mix_values(h, {h.values, 0}, h.a.key_count, Precision::Bf16);
  }
  return true;
}

/// What the gradient's last three products read, for a block of queries. Rows are `h.stride` apart.
struct ScoreGradients {
  float* weights;          ///< A row for each two queries.
  float* d_scores;         ///< Likewise.
  float* d_scores_by_key;  ///< A row for each query, with two keys in a word.
};

/// For each query, the mean of the gradients by its weights, under those weights. That is the
/// gradient by its result times the result.
inline void mean_gradients(const HeadBlock& h, const AttentionGradients& d, float* means) {
  const size_t size = h.a.head_size;
  for (size_t first = 0; first < h.rows; first += kLanes) {
    Square sums;
    for (size_t row = 0; row < kLanes; ++row) {
      const size_t at = h.at() + std::min(first + row, h.rows - 1) * h.width;
      sums[row] = splat(0);
      for (size_t i = 0; i < size; i += kLanes) {
        sums[row] = hn::MulAdd(load(d.out + at + i, size - i), load(d.result + at + i, size - i),
                               sums[row]);
      }
    }
    store(sum_each(sums), means + first);
  }
}

/// Takes the gradient by the weights, which `sides` give, back through the softmax.
inline void score_gradients(const HeadBlock h, const ScoreSides sides, const float* means,
                            const ScoreGradients out, float* d_bias) {
  const size_t keys = h.a.key_count;
  // Rows that fill up the last tile weigh nothing.
  const size_t rows = (h.rows + kScoreRows - 1) / kScoreRows * kScoreRows;
  std::fill(h.weights + h.rows * h.stride, h.weights + rows * h.stride, 0.0F);
  std::fill(h.shares + h.rows, h.shares + rows, 0.0F);
  for (size_t row = 0; row < rows; row += kScoreRows) {
    for_each_panel(keys, [&]<size_t Vectors>(size_t column) HUNCH_INLINE_LAMBDA {
      Tile<kScoreRows, Vectors> d;
      sides.multiply<Bf16, Vectors>(row, column, d);
      unrolled<kScoreRows / 2>([&](size_t pair) HUNCH_INLINE_LAMBDA {
        unrolled<Vectors>([&](size_t v) HUNCH_INLINE_LAMBDA {
          const size_t key = column + v * kLanes;
          Registers<Vec, 2> weights;
          unrolled<2>([&](size_t i) HUNCH_INLINE_LAMBDA {
            const size_t query = row + 2 * pair + i;
            Vec& d_score = d[2 * pair + i][v];
            weights[i] = hn::Mul(load(h.weights + query * h.stride + key), splat(h.shares[query]));
            d_score = hn::Mul(weights[i], hn::Sub(d_score, splat(means[query])));
            if (d_bias != nullptr && query < h.rows)
              add_to(d_score, d_bias + query * keys + key, v + 1 < Vectors ? kLanes : keys - key);
          });
          const size_t at = (row / 2 + pair) * h.stride + key;
          store(Bf16::word(weights[0], weights[1]), out.weights + at);
          store(Bf16::word(d[2 * pair][v], d[2 * pair + 1][v]), out.d_scores + at);
        });
      });
      unrolled<kScoreRows>([&](size_t r) HUNCH_INLINE_LAMBDA {
        StoreWords::row<Vectors>(d[r], column, out.d_scores_by_key + (row + r) * h.stride);
      });
    });
  }
}

inline void attention_gradient_in_bf16(const Attention& a, const AttentionGradients& d) {
  const size_t keys = a.key_count;
  const size_t size = a.head_size;
  const ScoreWords scores(a, a.queries, a.keys, room_for_words(a));
  const ScoreWords d_weights(
      a, d.out, a.values,
      room_for_words(a) + score_words_size(a.query_count, keys, a.heads * size));
  for (size_t head = 0; head < a.heads; ++head) {
    HeadBlock h(a, head);
    const size_t half = kQueryBlock / 2 * h.stride;
    const ScoreGradients words = {h.rest, h.rest + half, h.rest + 2 * half};
    float* const by_query = h.rest + 4 * half;
    float* const means = h.shares + kQueryBlock;
    float* const by_key = h.values;
    pack_neighbours(h.by_key(a.keys), a.scale, by_key);
    while (h.next()) {
      if (!quick_weights<Bf16, StoreFloats>(h, scores.sides(h))) {
        pack(h.transposed(a.keys), Precision::Fp32, h.keys);
        careful_weights(h);
      }
      mean_gradients(h, d, means);
      score_gradients(h, d_weights.sides(h), means, words, h.part_of(d.bias));
      product({.a = words.d_scores_by_key,
               .a_stride = h.stride,
               .packed_b = by_key,
               .rows = h.rows,
               .depth = keys,
               .columns = size,
               .out = d.queries + h.at(),
               .out_stride = h.width,
               .precision = Precision::Bf16});
      const auto spread = [&](const float* weights, const float* rows, float factor, float* out)
                              HWY_ATTR {
                                pack_neighbours(h.by_query(rows), factor, by_query);
                                add_to_keys(h, weights, {by_query, 0}, Precision::Bf16, out);
                              };
      spread(words.d_scores, a.queries, a.scale, d.keys);
      spread(words.weights, d.out, 1, d.values);
    }
  }
}

}  // namespace hunch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#endif
