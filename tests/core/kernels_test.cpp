// Each kernel against a plain twin in double precision, on every target that this CPU offers.
#include "runtime/kernels/kernels.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "support/support.h"

namespace hunch {
namespace {

using Floats = std::vector<float>;

/// Around the widths of every target's vectors and panels.
constexpr std::array<size_t, 8> kWidths = {1, 3, 8, 16, 19, 48, 64, 133};
constexpr double kTolerance = 2e-5;
constexpr float kUntouched = 12345;

double plain_activation(double x, Activation activation) {
  switch (activation) {
    case Activation::Relu: return std::max(x, 0.0);
    case Activation::Gelu: return x * std::erfc(-x / std::numbers::sqrt2) / 2;
    case Activation::Silu: return x / (1 + std::exp(-x));
    case Activation::Sigmoid: return 1 / (1 + std::exp(-x));
    case Activation::Tanh: return std::tanh(x);
    case Activation::Softplus: return std::log1p(std::exp(x));
    default: return x;
  }
}

class Kernel : public testing::TestWithParam<const Kernels*> {
 protected:
  Floats noise(size_t count, double deviation = 1) {
    return random_floats(random, count, deviation);
  }

  /// Also checks that nothing is written past the end.
  static testing::AssertionResult writes(Floats expected,
                                         const std::function<void(float*)>& kernel) {
    expected.resize(expected.size() + kWidestVector, kUntouched);
    Floats actual(expected.size(), kUntouched);
    kernel(actual.data());
    return all_near(actual, expected, kTolerance);
  }

  const Kernels& kernels = *GetParam();
  Random random{6};
};

TEST_P(Kernel, ARowOfAProductDoesNotDependOnHowManyThereAre) {
  constexpr size_t kRows = 29;
  constexpr size_t kDepth = 37;
  for (const size_t columns : kWidths) {
    const Floats a = noise(kRows * kDepth);
    const Floats b = noise(kDepth * columns);
    Floats packed(packed_size(kDepth, columns));
    kernels.pack({b.data(), kDepth, columns, columns, 1}, Precision::Fp32, packed.data());
    const auto first_row_of = [&](size_t rows) {
      Floats out(rows * columns);
      kernels.product(
          {a.data(), kDepth, packed.data(), rows, kDepth, columns, out.data(), columns});
      out.resize(columns);
      return out;
    };
    for (size_t rows = 2; rows <= kRows; ++rows) EXPECT_EQ(first_row_of(rows), first_row_of(1));
  }
}

TEST_P(Kernel, Product) {
  for (const size_t rows : {1, 2, 5, 6, 15, 29}) {
    for (const size_t columns : kWidths) {
      for (size_t kind = 0; kind < kActivationNames.size(); ++kind) {
        const size_t depth = 1 + random.below(40);
        const bool transposed = random.chance(0.5);
        const Floats a = noise(rows * (depth + 3));
        const Floats b = noise(depth * columns, 0.3);
        const Floats scales = noise(rows);
        const Floats bias = noise(columns);
        const Floats addend = noise(rows * (columns + 2));
        const Floats factor = noise(addend.size());
        const auto maybe = [&](const Floats& values) {
          return random.chance(0.6) ? values.data() : nullptr;
        };
        Floats packed(packed_size(depth, columns));
        kernels.pack({b.data(), depth, columns, transposed ? 1 : columns, transposed ? depth : 1},
                     Precision::Fp32, packed.data());
        Product p{a.data(),
                  depth + 3,
                  packed.data(),
                  rows,
                  depth,
                  columns,
                  nullptr,
                  columns + 2,
                  maybe(scales),
                  maybe(bias),
                  static_cast<Activation>(kind),
                  maybe(addend),
                  maybe(factor)};

        Floats expected(rows * p.out_stride, kUntouched);
        for (size_t r = 0; r < rows; ++r) {
          for (size_t n = 0; n < columns; ++n) {
            double sum = 0;
            for (size_t k = 0; k < depth; ++k)
              sum += a[r * p.a_stride + k] * b[transposed ? n * depth + k : k * columns + n];
            if (p.row_scale != nullptr) sum *= scales[r];
            if (p.bias != nullptr) sum += bias[n];
            const size_t at = r * p.out_stride + n;
            expected[at] =
                plain_activation(sum, p.activation) * (p.factor != nullptr ? factor[at] : 1) +
                (p.addend != nullptr ? addend[at] : 0);
          }
        }
        ASSERT_TRUE(writes(expected,
                           [&](float* out) {
                             p.out = out;
                             kernels.product(p);
                           }))
            << rows << " x " << depth << " x " << columns << " " << kActivationNames[kind];
      }
    }
  }
}

/// Rounding errs by up to half a step in each operand, and the errors partly cancel.
TEST_P(Kernel, NarrowProducts) {
  constexpr size_t kRows = 7;
  for (const auto& [precision, tolerance] :
       {std::pair{Precision::Bf16, 0.02}, {Precision::Int8, 0.05}}) {
    for (const size_t depth : kWidths) {
      for (const size_t columns : kWidths) {
        Floats a = noise(kRows * depth);
        // A row of zeros, one with no negative value, and one that is far from zero.
        for (size_t k = 0; k < depth; ++k) {
          a[k] = 0;
          a[depth + k] = std::abs(a[depth + k]);
          a[2 * depth + k] -= 2;
        }
        const Floats b = noise(depth * columns, 0.7 / std::sqrt(depth));
        const Floats bias = noise(columns);
        const bool normalize = depth > 3 && random.chance(0.5);
        const bool transposed = random.chance(0.5);
        const auto activation = static_cast<Activation>(random.below(kActivationNames.size()));
        const Norm rows = {a.data(), kRows, depth, NormKind::Layer, 0.01F};
        Floats plain = a;
        if (normalize) kernels.norm(rows, nullptr, nullptr, plain.data());
        Floats expected;
        for (size_t i = 0; i < kRows * columns; ++i) {
          const size_t n = i % columns;
          double sum = bias[n];
          for (size_t k = 0; k < depth; ++k)
            sum += plain[i / columns * depth + k] * b[transposed ? n * depth + k : k * columns + n];
          expected.push_back(plain_activation(sum, activation));
        }

        Floats packed(packed_size(depth, columns, precision));
        kernels.pack({b.data(), depth, columns, transposed ? 1 : columns, transposed ? depth : 1},
                     precision, packed.data());
        Floats words(kRows * word_count(depth, precision));
        Floats scales(kRows, 1);
        Floats offsets(kRows);
        kernels.narrow({rows, normalize, precision, words.data(), scales.data(), offsets.data()});
        Floats actual(expected.size());
        kernels.product({words.data(), word_count(depth, precision), packed.data(), kRows, depth,
                         columns, actual.data(), columns, scales.data(), bias.data(), activation,
                         nullptr, nullptr, precision, offsets.data()});
        ASSERT_TRUE(all_near(actual, expected, tolerance)) << depth << " x " << columns;
      }
    }
  }
}

/// Whole numbers lose nothing if those that are added in 16 bits fill a byte between them, so every
/// target must get their sums exactly.
TEST_P(Kernel, Int8NeverSaturates) {
  constexpr size_t kDepth = 64;
  Floats a(kDepth, 254);
  Floats b(2 * kDepth);
  for (size_t i = 0; i < b.size(); ++i)
    b[i] = (i < kDepth ? -1.0F : 1.0F) * (i / (kDepth / 4) % 2 == 0 ? 32.0F : 31.0F);
  Floats packed(packed_size(kDepth, 2, Precision::Int8));
  kernels.pack({b.data(), kDepth, 2, 1, kDepth}, Precision::Int8, packed.data());
  Floats words(kDepth / 4);
  float scale = 0;
  float offset = 0;
  kernels.narrow(
      {{a.data(), 1, kDepth, {}, 0}, false, Precision::Int8, words.data(), &scale, &offset});
  EXPECT_TRUE(writes({-127.0F * 63 * kDepth, 127.0F * 63 * kDepth}, [&](float* out) {
    kernels.product({.a = words.data(),
                     .a_stride = words.size(),
                     .packed_b = packed.data(),
                     .rows = 1,
                     .depth = kDepth,
                     .columns = 2,
                     .out = out,
                     .out_stride = 2,
                     .row_scale = &scale,
                     .precision = Precision::Int8,
                     .row_offset = &offset});
  }));
}

/// About one weight in a million is so near the middle of two steps that its side could depend on
/// the instructions. That would show in its column's sum.
TEST_P(Kernel, Int8RoundsWeightsAsEveryOtherTargetDoes) {
  constexpr size_t kDepth = 256;
  constexpr size_t kColumns = 16384;
  const Floats b = noise(kDepth * kColumns);
  const auto scales_and_sums = [&](const Kernels& target) {
    Floats packed(packed_size(kDepth, kColumns, Precision::Int8));
    target.pack({b.data(), kDepth, kColumns, kColumns, 1}, Precision::Int8, packed.data());
    return Floats(packed.end() - 2 * kColumns, packed.end());
  };
  EXPECT_TRUE(all_near(scales_and_sums(kernels), scales_and_sums(default_kernels()), 0));
}

Floats plain_attention(const Attention& a) {
  const size_t width = a.heads * a.head_size;
  Floats out(a.query_count * width);
  for (size_t head = 0; head < a.heads; ++head) {
    for (size_t q = 0; q < a.query_count; ++q) {
      std::vector<double> weights(a.causal ? a.key_count - a.query_count + q + 1 : a.key_count);
      double total = 0;
      for (size_t k = 0; k < weights.size(); ++k) {
        double score = 0;
        for (size_t i = head * a.head_size; i < (head + 1) * a.head_size; ++i)
          score += a.queries[q * width + i] * a.keys[k * width + i];
        const double bias =
            a.bias == nullptr ? 0 : a.bias[(head * a.query_count + q) * a.key_count + k];
        total += weights[k] = std::exp(score * a.scale + bias);
      }
      for (size_t i = head * a.head_size; i < (head + 1) * a.head_size; ++i) {
        for (size_t k = 0; k < weights.size(); ++k)
          out[q * width + i] += weights[k] / total * a.values[k * width + i];
      }
    }
  }
  return out;
}

TEST_P(Kernel, Attention) {
  for (const auto [queries, keys, heads, size] : {std::array<size_t, 4>{64, 64, 4, 16},
                                                  {81, 81, 2, 66},
                                                  {1, 7, 3, 5},
                                                  {70, 70, 3, 12},
                                                  {99, 117, 1, 1}}) {
    for (const int variant : {0, 1, 2, 3, 4, 5}) {
      const Floats q = noise(queries * heads * size);
      const Floats k = noise(keys * heads * size);
      const Floats v = noise(k.size());
      Floats bias = noise(heads * queries * keys, variant < 4 ? 30 : 1);
      // The last is beyond the range of the quick way in the other direction.
      if (variant == 5) std::ranges::fill(bias, -80);
      Floats scratch(attention_scratch(queries, keys, heads, size));
      Attention a{q.data(), k.data(),
                  v.data(), variant == 0 || variant == 2 ? nullptr : bias.data(),
                  queries,  keys,
                  heads,    size,
                  0.2F,     variant == 2 || variant == 3,
                  nullptr,  scratch.data()};
      ASSERT_TRUE(writes(plain_attention(a),
                         [&](float* out) {
                           a.out = out;
                           kernels.attention(a);
                         }))
          << queries << " " << variant;
      Floats rough(q.size());
      a.out = rough.data();
      a.precision = Precision::Bf16;
      // In two shares, as threads would do it.
      a.last_head = 1;
      kernels.attention(a);
      a.first_head = std::exchange(a.last_head, SIZE_MAX);
      kernels.attention(a);
      ASSERT_TRUE(all_near(rough, plain_attention(a), 0.03)) << queries << " " << variant;
    }
  }
}

TEST_P(Kernel, Norms) {
  constexpr size_t kRows = 3;
  for (const size_t width : kWidths) {
    for (const NormKind kind : {NormKind::Layer, NormKind::Rms}) {
      Floats x = noise(kRows * width);
      for (float& value : x) value += 2;
      const Floats gain = noise(width);
      const Floats bias = noise(width);
      Floats scales;
      Floats bare;
      Floats affine;
      for (size_t row = 0; row < kRows; ++row) {
        const auto values = std::span(x).subspan(row * width, width);
        double mean = 0;
        double squares = 0;
        for (const float value : values)
          mean += kind == NormKind::Layer ? value / static_cast<double>(width) : 0;
        for (const float value : values)
          squares += (value - mean) * (value - mean) / static_cast<double>(width);
        scales.push_back(1 / std::sqrt(squares + 0.01));
        for (size_t i = 0; i < width; ++i) {
          bare.push_back((values[i] - mean) * scales.back());
          affine.push_back(bare.back() * gain[i] + bias[i]);
        }
      }
      const Norm norm{x.data(), kRows, width, kind, 0.01F};
      EXPECT_TRUE(writes(scales, [&](float* out) {
        kernels.narrow({norm, true, Precision::Fp32, nullptr, out, nullptr});
      }));
      EXPECT_TRUE(writes(bare, [&](float* out) { kernels.norm(norm, nullptr, nullptr, out); }));
      EXPECT_TRUE(
          writes(affine, [&](float* out) { kernels.norm(norm, gain.data(), bias.data(), out); }));
    }
  }
}

TEST_P(Kernel, Activations) {
  Floats x = noise(1001, 4);
  x.insert(x.end(), {0, -200, 200, 1e-20F});
  for (size_t kind = 0; kind < kActivationNames.size(); ++kind) {
    const auto activation = static_cast<Activation>(kind);
    Floats expected;
    for (const float value : x) expected.push_back(plain_activation(value, activation));
    EXPECT_TRUE(writes(expected, [&](float* out) {
      kernels.activate(x.data(), x.size(), activation, out);
    })) << kActivationNames[kind];
  }
}

TEST_P(Kernel, AddMultiplyAndMean) {
  constexpr size_t kRows = 21;
  for (const size_t width : kWidths) {
    const Floats a = noise(kRows * width);
    const Floats b = noise(width);
    Floats sums;
    Floats products;
    Floats means(width);
    for (size_t i = 0; i < a.size(); ++i) {
      sums.push_back(a[i] + b[i % width]);
      products.push_back(a[i] * b[i % width]);
      means[i % width] += a[i] / kRows;
    }
    EXPECT_TRUE(
        writes(sums, [&](float* out) { kernels.add(a.data(), b.data(), kRows, width, out); }));
    EXPECT_TRUE(writes(
        products, [&](float* out) { kernels.multiply(a.data(), b.data(), kRows, width, out); }));
    EXPECT_TRUE(writes(means, [&](float* out) { kernels.mean(a.data(), kRows, width, out); }));
  }
}

TEST_P(Kernel, Embed) {
  const std::vector<int32_t> indices = {0, 4, 4, -1, 2, -1, -1, -1, -1};
  for (const size_t width : kWidths) {
    const Floats table = noise(5 * width);
    Floats expected(3 * width);
    for (size_t i = 0; i < width; ++i) {
      expected[i] = table[i] + 2 * table[4 * width + i];
      expected[width + i] = table[2 * width + i];
    }
    EXPECT_TRUE(writes(expected, [&](float* out) {
      kernels.embed(table.data(), width, indices.data(), 3, 3, nullptr, out);
    }));
  }
}

TEST_P(Kernel, LogSoftmax) {
  for (const size_t count : kWidths) {
    const Floats x = noise(count, 40);
    double total = 0;
    for (const double value : x) total += std::exp(value);
    Floats expected;
    for (const float value : x) expected.push_back(value - std::log(total));
    EXPECT_TRUE(writes(expected, [&](float* out) { kernels.log_softmax(x.data(), count, out); }));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Kernel,
                         testing::ValuesIn(available_kernels().begin(), available_kernels().end()),
                         [](const auto& target) { return target.param->name; });

}  // namespace
}  // namespace hunch
