#include "train/learning/optimizer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/aligned.h"
#include "runtime/kernels/kernels.h"

namespace hunch {
namespace {

/// No taller than it is wide.
struct Wide {
  size_t rows = 0;
  size_t columns = 0;
  AlignedFloats values = {};
};

/// out = a b, for an `a` of `rows` rows.
void multiply(const float* a, size_t rows, const Matrix& b, Precision precision, float* out) {
  thread_local AlignedFloats packed;
  thread_local AlignedFloats narrowed;
  const Kernels& kernels = default_kernels();
  const size_t words = word_count(b.depth, precision);
  packed.resize(packed_size(b.depth, b.columns, precision));
  kernels.pack(b, precision, packed.data());
  if (precision != Precision::Fp32) {
    narrowed.resize(rows * words);
    kernels.narrow(
        {{a, rows, b.depth, {}, 0}, false, precision, narrowed.data(), nullptr, nullptr});
    a = narrowed.data();
  }
  kernels.product({.a = a,
                   .a_stride = words,
                   .packed_b = packed.data(),
                   .rows = rows,
                   .depth = b.depth,
                   .columns = b.columns,
                   .out = out,
                   .out_stride = b.columns,
                   .precision = precision});
}

/// Iterates x = (a + b G + c G^2) x, where G is x times its transpose.
void newton_schulz(Wide& x, Precision precision, int steps, float a, float b, float c) {
  const size_t n = x.rows;
  const auto scale = static_cast<float>(1 / (std::sqrt(sum_of_squares(x.values)) + 1e-7));
  for (float& value : x.values) value *= scale;
  AlignedFloats gram(n * n);
  AlignedFloats factor(n * n);
  AlignedFloats next(x.values.size());
  for (int step = 0; step < steps; ++step) {
    multiply(x.values.data(), n, {x.values.data(), x.columns, n, 1, x.columns}, precision,
             gram.data());
    multiply(gram.data(), n, {gram.data(), n, n, n, 1}, precision, factor.data());
    for (size_t i = 0; i < n * n; ++i) factor[i] = b * gram[i] + c * factor[i];
    multiply(factor.data(), n, {x.values.data(), n, x.columns, x.columns, 1}, precision,
             next.data());
    for (size_t i = 0; i < next.size(); ++i) x.values[i] = a * x.values[i] + next[i];
  }
}

/// Divides each of x's columns by the norm of that column of `measured`.
void even_out(Wide& x, const Wide& measured) {
  std::vector<float> scales(x.columns);
  default_kernels().gradient.add_rows(measured.values.data(), measured.values.data(), x.rows,
                                      x.columns, scales.data());
  for (float& scale : scales) scale = 1 / std::max(std::sqrt(scale), 1e-12F);
  default_kernels().multiply(x.values.data(), scales.data(), x.rows, x.columns, x.values.data());
}

void orthogonalize_evenly(Wide& x, Precision precision) {
  const auto polar = [&](Wide& matrix) { newton_schulz(matrix, precision, 12, 2, -1.5, 0.5); };
  if (x.rows != x.columns) {
    even_out(x, x);
    Wide first = x;
    polar(first);
    even_out(x, first);
  }
  polar(x);
}

/// `to` [columns, rows] becomes the transpose of `from` [rows, columns].
void transpose(const float* from, size_t rows, size_t columns, float* to) {
  constexpr size_t kBlock = 16;
  for (size_t first = 0; first < rows; first += kBlock) {
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = first; row < std::min(rows, first + kBlock); ++row)
        to[column * rows + row] = from[row * columns + column];
    }
  }
}

/// Moves the weight against `direction`, and the average after it.
void descend(const Update& update, const float* direction, float step_size) {
  const float kept = 1 - update.rate * update.weight_decay;
  const float follow = update.average_rate;
  float* const weight = update.weight.data();
  float* const average = update.average;
  for (size_t i = 0, size = update.weight.size(); i < size; ++i) {
    weight[i] = kept * weight[i] - step_size * direction[i];
    average[i] = (1 - follow) * average[i] + follow * weight[i];
  }
}

}  // namespace

double sum_of_squares(std::span<const float> values) {
  constexpr size_t kWidth = 64;
  std::array<float, kWidth> sums{};
  const size_t rows = values.size() / kWidth;
  default_kernels().gradient.add_rows(values.data(), values.data(), rows, kWidth, sums.data());
  const auto rest = values.subspan(rows * kWidth);
  return std::accumulate(sums.begin(), sums.end(),
                         std::inner_product(rest.begin(), rest.end(), rest.begin(), 0.0));
}

void native_adamw_update(const Update& update, float* variance, int64_t step, double beta2) {
  constexpr float kBeta1 = 0.9F;
  constexpr float kEpsilon = 1e-8F;
  const auto fresh = static_cast<float>(1 - beta2);
  const auto correction = static_cast<float>(1 / (1 - std::pow(beta2, step)));
  const float scale = update.gradient_scale;
  float* const direction = update.gradient;
  float* const mean = update.mean;
  // The moments of a row that is seldom used would sink into the denormal numbers, which are slow.
  const auto flushed = [](float value) { return std::abs(value) < 1e-30F ? 0 : value; };
  for (size_t i = 0, size = update.weight.size(); i < size; ++i) {
    const float gradient = scale * direction[i];
    mean[i] = flushed(kBeta1 * mean[i] + (1 - kBeta1) * gradient);
    variance[i] = flushed((1 - fresh) * variance[i] + fresh * gradient * gradient);
    direction[i] = mean[i] / (std::sqrt(variance[i] * correction) + kEpsilon);
  }
  descend(update, direction, update.rate / static_cast<float>(1 - std::pow(0.9, step)));
}

void native_muon_update(const Update& update, size_t rows, Precision precision, bool evenly) {
  constexpr float kMomentum = 0.95F;
  const size_t size = update.weight.size();
  const size_t columns = size / rows;
  const float scale = update.gradient_scale * (1 - kMomentum);
  float* const direction = update.gradient;
  float* const mean = update.mean;
  for (size_t i = 0; i < size; ++i) {
    mean[i] = kMomentum * mean[i] + scale * direction[i];
    direction[i] = kMomentum * mean[i] + scale * direction[i];
  }

  const bool tall = rows > columns;
  Wide x = {std::min(rows, columns), std::max(rows, columns), {direction, direction + size}};
  if (tall) transpose(direction, rows, columns, x.values.data());
  if (evenly) {
    orthogonalize_evenly(x, precision);
  } else {
    newton_schulz(x, precision, 5, 3.4445F, -4.7750F, 2.0315F);
  }
  if (tall) transpose(x.values.data(), x.rows, x.columns, direction);
  const float aspect = static_cast<float>(rows) / static_cast<float>(columns);
  descend(update, tall ? direction : x.values.data(),
          update.rate * std::sqrt(std::max(1.0F, aspect)));
}

double ema_rate(double decay, int64_t step) { return (1 - decay) / (1 - std::pow(decay, step)); }

}  // namespace hunch
