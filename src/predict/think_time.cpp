#include "predict/think_time.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

#include "model/think_time.h"

namespace hunch {
namespace {

double limited_exp(double x) { return std::exp(std::clamp(x, -kTimeLogitLimit, kTimeLogitLimit)); }

}  // namespace

ThinkTime::ThinkTime(double mean_logit, double log_alpha, double scale)
    : mean_(scale / (1 + limited_exp(-mean_logit))),
      alpha_(limited_exp(log_alpha)),
      beta_(alpha_ * limited_exp(-mean_logit)),
      scale_(scale) {}

double ThinkTime::quantile(double below) const {
  if (median_) return *median_;
  namespace policies = boost::math::policies;
  // Six digits are ample, and several times faster than all sixteen.
  using Quick = policies::policy<policies::digits10<6>, policies::promote_double<false>,
                                 policies::evaluation_error<policies::ignore_error>,
                                 policies::overflow_error<policies::ignore_error>>;
  return scale_ * boost::math::ibeta_inv(alpha_, beta_, below, Quick());
}

}  // namespace hunch
