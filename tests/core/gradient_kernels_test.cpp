// The backward pass's own ways for bf16, on every target that this CPU offers.
// reference/gradient_test.cpp holds those for fp32 to LibTorch.
#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/kernels/kernels.h"
#include "support/support.h"

namespace hunch {
namespace {

class GradientKernel : public testing::TestWithParam<const Kernels*> {
 protected:
  using Values = std::vector<float>;

  /// bf16 holds them exactly, and fp32 their sums of products.
  Values whole_numbers(size_t count) {
    Values values(count);
    for (float& value : values) value = static_cast<float>(random.below(9)) - 4;
    return values;
  }

  /// Whatever a kernel reads before it has written it spoils the result.
  static Values spoilt(size_t count) {
    Values values(count, std::numeric_limits<float>::quiet_NaN());
    return values;
  }

  Values words_of(const Values& x, size_t width, Precision precision) const {
    if (precision == Precision::Fp32) return x;
    const size_t rows = x.size() / width;
    Values words(rows * word_count(width, precision));
    kernels.narrow(
        {{x.data(), rows, width, {}, 0}, false, precision, words.data(), nullptr, nullptr});
    return words;
  }

  enum class Relu : uint8_t { None, AsFloats, AsWords };

  void expect_exact_linear(size_t rows, size_t in, size_t out, Precision precision, Relu relu) {
    const Values x = whole_numbers(rows * in);
    const Values weight = whole_numbers(out * in);
    Values result = whole_numbers(rows * out);
    for (float& value : result) value = std::max(value, 0.0F);
    Values d_out = whole_numbers(rows * out);
    const bool accumulates = random.chance(0.5);
    std::array actual = {whole_numbers(weight.size()), whole_numbers(out), whole_numbers(x.size())};
    std::array expected = actual;
    if (!accumulates) std::ranges::fill(expected[2], 0);
    for (size_t at = 0; at < d_out.size(); ++at) {
      const float d = relu == Relu::None || result[at] > 0 ? d_out[at] : 0;
      expected[1][at % out] += d;
      for (size_t i = 0; i < in; ++i) {
        expected[0][at % out * in + i] += d * x[at / out * in + i];
        expected[2][at / out * in + i] += d * weight[at % out * in + i];
      }
    }

    Values packed(packed_size(out, in, precision));
    kernels.pack({weight.data(), out, in, in, 1}, precision, packed.data());
    const Values x_words = words_of(x, in, precision);
    const Values result_words = words_of(result, out, precision);
    Values scratch = spoilt(linear_gradient_scratch(rows, in, out));
    kernels.gradient.linear({.rows = rows,
                             .in = in,
                             .out = out,
                             .precision = precision,
                             .x = x_words.data(),
                             .packed_weight = packed.data(),
                             .relu_result = relu == Relu::AsFloats ? result.data() : nullptr,
                             .relu_words = relu == Relu::AsWords ? result_words.data() : nullptr,
                             .d_out = d_out.data(),
                             .d_weight = actual[0].data(),
                             .d_bias = actual[1].data(),
                             .d_x = actual[2].data(),
                             .accumulates = accumulates,
                             .scratch = scratch.data()});
    for (size_t part = 0; part < actual.size(); ++part)
      EXPECT_TRUE(all_near(actual[part], expected[part], 0))
          << rows << " " << in << " " << out << " " << part;
  }

  /// The gradients by the queries, the keys, the values and the bias.
  std::array<Values, 4> attention_gradients(Attention a, const Values& d_out) const {
    Values scratch = spoilt(attention_scratch(a.query_count, a.key_count, a.heads, a.head_size));
    Values result(d_out.size());
    a.out = result.data();
    a.scratch = scratch.data();
    kernels.attention(a);
    scratch = spoilt(scratch.size());
    a.scratch = scratch.data();
    const size_t by_key = a.key_count * a.heads * a.head_size;
    std::array d = {spoilt(d_out.size()), spoilt(by_key), spoilt(by_key),
                    Values(a.heads * a.query_count * a.key_count)};
    kernels.gradient.attention(
        a, {result.data(), d_out.data(), d[0].data(), d[1].data(), d[2].data(), d[3].data()});
    return d;
  }

  const Kernels& kernels = *GetParam();
  Random random{7};
};

TEST_P(GradientKernel, LinearIsExactOnWholeNumbers) {
  for (const auto [rows, in, out] : {std::array<size_t, 3>{1, 16, 1},
                                     {2, 17, 3},
                                     {7, 64, 128},
                                     {45, 48, 31},
                                     {64, 160, 96},
                                     {193, 133, 135},
                                     {401, 32, 64}}) {
    for (const Relu relu : {Relu::None, Relu::AsFloats, Relu::AsWords}) {
      expect_exact_linear(rows, in, out, Precision::Bf16, relu);
      if (relu != Relu::AsWords) expect_exact_linear(rows, in, out, Precision::Fp32, relu);
    }
  }
}

TEST_P(GradientKernel, AttentionInBf16IsOffOnlyByItsRounding) {
  for (const auto [queries, keys, heads, size] : {std::array<size_t, 4>{64, 64, 4, 16},
                                                  {23, 23, 4, 16},
                                                  {2, 3, 2, 8},
                                                  {81, 81, 2, 66},
                                                  {99, 117, 3, 12},
                                                  {70, 70, 3, 5}}) {
    // With the second, the scores leave the range of the quick exponential.
    for (const float shift : {0.0F, 90.0F}) {
      const Values q = random_floats(random, queries * heads * size);
      const Values k = random_floats(random, keys * heads * size);
      const Values v = random_floats(random, k.size());
      const Values d_out = random_floats(random, q.size());
      Values bias = random_floats(random, heads * queries * keys);
      for (float& value : bias) value += shift;
      Attention a{q.data(),    k.data(), v.data(),
                  bias.data(), queries,  keys,
                  heads,       size,     1 / std::sqrt(static_cast<float>(size)),
                  false,       nullptr,  nullptr};
      const std::array exact = attention_gradients(a, d_out);
      a.precision = Precision::Bf16;
      const std::array rounded = attention_gradients(a, d_out);
      for (size_t part = 0; part < exact.size(); ++part) {
        double errors = 0;
        double squares = 0;
        for (size_t i = 0; i < exact[part].size(); ++i) {
          errors += std::pow(rounded[part][i] - exact[part][i], 2);
          squares += std::pow(exact[part][i], 2);
        }
        // Up to six operands are rounded on the way, each by up to 2^-8 of itself.
        EXPECT_LE(std::sqrt(errors / squares), 0x1p-8 * std::sqrt(6))
            << queries << " " << shift << " " << part;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, GradientKernel,
                         testing::ValuesIn(available_kernels().begin(), available_kernels().end()),
                         [](const auto& target) { return target.param->name; });

}  // namespace
}  // namespace hunch
