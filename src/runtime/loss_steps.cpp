#include "runtime/loss_steps.h"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>

namespace hunch {
namespace {

namespace policies = boost::math::policies;

/// A run that diverges must reach the trainer as a NaN, and not as an exception.
using NeverThrows = policies::policy<
    policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
    policies::overflow_error<policies::ignore_error>, policies::promote_double<false>>;

/// std::lgamma writes to a global variable, so threads cannot share it.
double log_gamma(double x) { return std::isfinite(x) ? boost::math::lgamma(x, NeverThrows()) : x; }

double digamma(double x) { return std::isfinite(x) ? boost::math::digamma(x, NeverThrows()) : x; }

/// How many of its operand's values a Sum adds up for each result.
size_t terms_of(const StepView& s) {
  return element_count(std::span(s.shape(0)).subspan(s.node.index), s.sizes);
}

}  // namespace

void run_loss_step(const StepView& s, const Kernels& kernels, float* out) {
  const float* x = s.floats(0);
  if (s.node.op == Op::LogSoftmax) {
    for (size_t at = 0; at < s.count; at += s.width) kernels.log_softmax(x + at, s.width, out + at);
  } else if (s.node.op == Op::Sum) {
    const size_t terms = terms_of(s);
    for (size_t i = 0; i < s.count; ++i, x += terms)
      out[i] = static_cast<float>(std::accumulate(x, x + terms, 0.0));
  } else if (s.node.op == Op::Clamp) {
    for (size_t i = 0; i < s.count; ++i) out[i] = std::clamp(x[i], -s.node.scalar, s.node.scalar);
  } else if (s.node.op == Op::Exp) {
    for (size_t i = 0; i < s.count; ++i) out[i] = std::exp(x[i]);
  } else {
    for (size_t i = 0; i < s.count; ++i, x += 2)
      out[i] =
          static_cast<float>(log_gamma(x[0]) + log_gamma(x[1]) - log_gamma(double{x[0]} + x[1]));
  }
}

void differentiate_loss_step(const StepView& s, const float* d_out, float* d_x) {
  const float* x = s.floats(0);
  const float* out = s.data(s.step.result);
  if (s.node.op == Op::LogSoftmax) {
    for (size_t at = 0; at < s.count; at += s.width) {
      const auto total = static_cast<float>(std::accumulate(d_out + at, d_out + at + s.width, 0.0));
      for (size_t i = at; i < at + s.width; ++i)
        d_x[i] += total == 0 ? d_out[i] : d_out[i] - total * std::exp(out[i]);
    }
  } else if (s.node.op == Op::Sum) {
    const size_t terms = terms_of(s);
    for (size_t i = 0; i < s.count; ++i) {
      for (float& each : std::span(d_x + i * terms, terms)) each += d_out[i];
    }
  } else if (s.node.op == Op::Clamp) {
    for (size_t i = 0; i < s.count; ++i) d_x[i] += x[i] == out[i] ? d_out[i] : 0;
  } else if (s.node.op == Op::Exp) {
    for (size_t i = 0; i < s.count; ++i) d_x[i] += d_out[i] * out[i];
  } else {
    for (size_t i = 0; i < s.count; ++i) {
      const double of_both = digamma(double{x[2 * i]} + x[2 * i + 1]);
      for (const size_t at : {2 * i, 2 * i + 1})
        d_x[at] += static_cast<float>(d_out[i] * (digamma(x[at]) - of_both));
    }
  }
}

}  // namespace hunch
