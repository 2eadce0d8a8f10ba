#include "sweep/scaling.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/linear_regression.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/qvm/mat.hpp>
#include <boost/qvm/mat_operations.hpp>
#include <boost/qvm/vec.hpp>
#include <boost/qvm/vec_mat_operations.hpp>
#include <cmath>
#include <numeric>
#include <set>

#include "util/random.h"

namespace hunch {
namespace {

constexpr int kRefits = 400;
constexpr double kLeastExponent = 0.01;
constexpr double kMostExponent = 2;

template <class T>
size_t distinct(std::span<const T> items, double T::* member) {
  std::set<double> values;
  for (const T& item : items) values.insert(item.*member);
  return values.size();
}

Estimate with_percentiles(double value, std::vector<double> samples) {
  std::erase_if(samples, [](double sample) { return !std::isfinite(sample); });
  if (samples.size() < kRefits / 2) return {value};
  std::ranges::sort(samples);
  const size_t tail = samples.size() / 40;
  return {value, std::pair{samples[tail], samples[samples.size() - 1 - tail]}};
}

std::optional<PowerLaw> straight_line(std::span<const Point> points) {
  if (distinct(points, &Point::x) < 2) return std::nullopt;
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Point& point : points) {
    xs.push_back(std::log(point.x));
    ys.push_back(std::log(point.y));
  }
  const auto [offset, slope] = boost::math::statistics::simple_ordinary_least_squares(xs, ys);
  return PowerLaw{std::exp(offset), {-slope}};
}

/// For given exponents the law is linear in e, a and b. Sets those to the best that are not
/// negative, and returns the mean squared relative error.
double fit_terms(std::span<const ScalingRun> runs, JointLaw& law) {
  namespace qvm = boost::qvm;
  // Relative to the first run, so that the three columns are of one magnitude.
  const ScalingRun& unit = runs[0];
  std::vector<std::array<double, 3>> rows;
  rows.reserve(runs.size());
  for (const ScalingRun& run : runs) {
    rows.push_back({1 / run.loss, std::pow(run.parameters / unit.parameters, -law.alpha) / run.loss,
                    std::pow(run.positions / unit.positions, -law.beta) / run.loss});
  }
  double best = HUGE_VAL;
  for (unsigned used = 7; used > 0; --used) {
    qvm::mat<double, 3, 3> gram{};
    qvm::vec<double, 3> sums{};
    for (size_t i = 0; i < 3; ++i) {
      gram.a[i][i] = (used >> i & 1) != 0 ? 0 : 1;
      for (const auto& row : rows) {
        sums.a[i] += (used >> i & 1) * row[i];
        for (size_t j = 0; j < 3; ++j)
          gram.a[i][j] += (used >> i & used >> j & 1) * row[i] * row[j];
      }
    }
    const double determinant = qvm::determinant(gram);
    if (determinant <= 0) continue;
    const qvm::vec<double, 3> terms = qvm::operator*(qvm::inverse(gram, determinant), sums);
    if (std::ranges::min(terms.a) < 0) continue;
    double error = 0;
    for (const auto& row : rows)
      error += std::pow(std::inner_product(row.begin(), row.end(), terms.a, -1.0), 2);
    if (error >= best) continue;
    best = error;
    law.e = terms.a[0];
    law.a = terms.a[1] * std::pow(unit.parameters, law.alpha);
    law.b = terms.a[2] * std::pow(unit.positions, law.beta);
    if (used == 7) break;
  }
  return best / static_cast<double>(runs.size());
}

/// Sets `exponent` to the value that minimises `error`, by a coarse scan and then Brent's method.
double minimize(double& exponent, const auto& error) {
  constexpr int kScan = 6;
  const auto at = [&](double place) {
    exponent = kLeastExponent * std::pow(kMostExponent / kLeastExponent, place / kScan);
    return error();
  };
  std::array<double, kScan + 1> errors{};
  for (int i = 0; i <= kScan; ++i) errors[i] = at(i);
  const auto best = static_cast<double>(std::ranges::min_element(errors) - errors.begin());
  return at(boost::math::tools::brent_find_minima(at, std::max(0.0, best - 1),
                                                  std::min<double>(kScan, best + 1), 16)
                .first);
}

std::optional<JointLaw> joint_law(std::span<const ScalingRun> runs) {
  if (distinct(runs, &ScalingRun::parameters) < 3 || distinct(runs, &ScalingRun::positions) < 3 ||
      distinct(runs, &ScalingRun::flops) < 5)
    return std::nullopt;
  JointLaw law{};
  minimize(law.alpha, [&] { return minimize(law.beta, [&] { return fit_terms(runs, law); }); });
  std::vector<Point> costs;
  costs.reserve(runs.size());
  for (const ScalingRun& run : runs) costs.push_back({run.parameters, run.flops / run.positions});
  const PowerLaw cost = *straight_line(costs);
  law.cost = cost.coefficient;
  law.growth = -cost.exponent.value;
  return law;
}

/// Fits to runs that are made up from `law`, with noise like that of the real ones, whose mean
/// relative error is `error`. Few runs leave the noise itself uncertain, so it is drawn each time.
std::vector<JointLaw> refits(std::span<const ScalingRun> runs, const JointLaw& law, double error) {
  constexpr size_t kFitted = 5;
  Random random(0);
  std::vector<JointLaw> fits;
  std::vector<ScalingRun> made(runs.begin(), runs.end());
  for (int fit = 0; fit < kRefits; ++fit) {
    double chi_square = 0;
    for (size_t i = kFitted; i < runs.size(); ++i) chi_square += std::pow(random.normal(), 2);
    const double noise = error * std::sqrt(static_cast<double>(runs.size()) / chi_square);
    for (ScalingRun& run : made)
      run.loss = law.loss(run.parameters, run.positions) *
                 std::exp(std::min(noise, 1.0) * random.normal());
    fits.push_back(*joint_law(made));
  }
  return fits;
}

/// The squared standard error of the mean.
double uncertainty(std::span<const double> values) {
  return boost::math::statistics::sample_variance(values.begin(), values.end()) /
         static_cast<double>(values.size());
}

Estimate with_margin(double value, double squared_error, double freedom) {
  const double margin = squared_error == 0
                            ? 0
                            : boost::math::quantile(boost::math::students_t(freedom), 0.975) *
                                  std::sqrt(squared_error);
  return {value, std::pair{value - margin, value + margin}};
}

}  // namespace

double PowerLaw::at(double x) const { return coefficient * std::pow(x, -exponent.value); }

std::optional<PowerLaw> fit_power_law(std::span<const Point> points) {
  std::optional<PowerLaw> law = straight_line(points);
  if (!law || points.size() < 4) return law;
  std::vector<double> xs;
  double squares = 0;
  for (const Point& point : points) {
    xs.push_back(std::log(point.x));
    squares += std::pow(std::log(point.y / law->at(point.x)), 2);
  }
  const auto count = static_cast<double>(points.size());
  law->exponent = with_margin(
      law->exponent.value, squares / (count - 2) / (count * boost::math::statistics::variance(xs)),
      count - 2);
  return law;
}

double JointLaw::loss(double parameters, double positions) const {
  return e + a * std::pow(parameters, -alpha) + b * std::pow(positions, -beta);
}

std::optional<ScalingRun> JointLaw::best_for(double flops) const {
  if (a <= 0 || b <= 0 || growth <= 0) return std::nullopt;
  // This is where the loss has no slope along positions = flops / (cost * parameters^growth).
  const double parameters = std::pow(alpha * a / (growth * beta * b) * std::pow(flops / cost, beta),
                                     1 / (alpha + growth * beta));
  const double positions = flops / (cost * std::pow(parameters, growth));
  return ScalingRun{parameters, positions, flops, loss(parameters, positions)};
}

Estimate JointFit::estimate(const std::function<double(const JointLaw&)>& figure) const {
  std::vector<double> samples(refitted.size());
  std::ranges::transform(refitted, samples.begin(), figure);
  return with_percentiles(figure(law), samples);
}

std::optional<JointFit> fit_joint_law(std::span<const ScalingRun> runs) {
  std::optional<JointLaw> law = runs.size() < 6 ? std::nullopt : joint_law(runs);
  if (!law) return std::nullopt;
  const double error = std::sqrt(fit_terms(runs, *law));
  const auto [least, most] = std::minmax(law->alpha, law->beta);
  const bool degenerate =
      law->a <= 0 || law->b <= 0 || least < 1.02 * kLeastExponent || most > kMostExponent / 1.02;
  return JointFit{*law, refits(runs, *law, error), error, degenerate};
}

std::vector<ScalingRun> frontier(std::vector<ScalingRun> runs) {
  std::ranges::sort(runs, {}, [](const ScalingRun& run) { return std::pair{run.flops, run.loss}; });
  std::vector<ScalingRun> best;
  for (const ScalingRun& run : runs) {
    if (best.empty() || run.loss < best.back().loss) best.push_back(run);
  }
  return best;
}

Estimate mean_of(std::span<const double> values) {
  const double mean = boost::math::statistics::mean(values.begin(), values.end());
  if (values.size() < 2) return {mean};
  return with_margin(mean, uncertainty(values), static_cast<double>(values.size() - 1));
}

Estimate difference_of_means(std::span<const double> values, std::span<const double> base) {
  const double difference = mean_of(values).value - mean_of(base).value;
  if (values.size() < 2 || base.size() < 2) return {difference};
  const double own = uncertainty(values);
  const double other = uncertainty(base);
  const double freedom =
      std::pow(own + other, 2) / (own * own / static_cast<double>(values.size() - 1) +
                                  other * other / static_cast<double>(base.size() - 1));
  return with_margin(difference, own + other, freedom);
}

}  // namespace hunch
