#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/axis.h"
#include "sweep/findings.h"
#include "util/text.h"

namespace hunch {
namespace {

using Quantity = double ScalingRun::*;

std::string cell(const Estimate& estimate) {
  if (!estimate.interval) return short_number(estimate.value);
  return fmt::format("{} ({} to {})", short_number(estimate.value),
                     short_number(estimate.interval->first),
                     short_number(estimate.interval->second));
}

std::map<double, std::vector<Point>> grouped(std::span<const ScalingRun> runs, Quantity by,
                                             Quantity x) {
  std::map<double, std::vector<Point>> groups;
  for (const ScalingRun& run : runs) groups[run.*by].push_back({run.*x, run.loss});
  for (auto& [value, points] : groups) std::ranges::sort(points, {}, &Point::x);
  return groups;
}

class ScalingReport {
 public:
  ScalingReport(std::span<const ScalingRun> runs, std::string metric)
      : runs_(runs), metric_(std::move(metric)) {}

  /// Fits a power law in parameters or in positions, for each value of the other.
  void add_law(const std::string& name, Quantity x, const std::string& x_name, Quantity by,
               const std::string& by_name) {
    Chart chart = chart_against(x_name);
    findings_.json[name] = Json::array();
    size_t colour = 0;
    for (const auto& [value, points] : grouped(runs_, by, x)) {
      const std::string held = fmt::format("{} {}", short_number(value), by_name);
      chart.series.push_back({held, colour, Series::Style::Dots, points});
      if (Json fit = add_fit(fmt::format("{}, at {}", name, held), points, {"", colour++}, chart);
          !fit.is_null()) {
        fit[by_name] = value;
        findings_.json[name].push_back(fit);
      }
    }
    findings_.charts.emplace_back(name, std::move(chart));
  }

  void add_compute_law() {
    Chart chart = chart_against("operations");
    for (const auto& [size, points] : grouped(runs_, &ScalingRun::parameters, &ScalingRun::flops)) {
      chart.series.push_back(
          {short_number(size) + " parameters", chart.series.size(), Series::Style::Both, points});
    }
    std::vector<Point> best;
    for (const ScalingRun& run : frontier(means())) {
      best.push_back({run.flops, run.loss});
      findings_.json["frontier"].push_back({{"flops", run.flops},
                                            {"parameters", run.parameters},
                                            {"positions", run.positions},
                                            {"loss", run.loss}});
    }
    findings_.json["compute"] = add_fit("compute, on the frontier", best,
                                        {"fit to the frontier", kPalette.size() - 1}, chart);
    findings_.charts.emplace_back("compute", std::move(chart));
    findings_.tables.emplace_back("Power laws, loss = c / x^exponent, with 95% intervals", powers_);
  }

  void add_joint_law(std::vector<double> budgets) {
    const std::optional<JointFit> fit = fit_joint_law(runs_);
    findings_.json.update({{"joint", nullptr}, {"advice", Json::array()}});
    if (!fit) {
      findings_.tables.emplace_back(
          "The joint law", Table{{{"It takes three sizes, three amounts of data and six runs."}}});
      return;
    }
    Table terms{{{"term", "fit"}}};
    for (const auto& [name, term] : {std::pair{"E", &JointLaw::e},
                                     {"A", &JointLaw::a},
                                     {"alpha", &JointLaw::alpha},
                                     {"B", &JointLaw::b},
                                     {"beta", &JointLaw::beta}}) {
      const Estimate estimate = fit->estimate(term);
      findings_.json["joint"][name] = estimate_json(estimate);
      terms.rows.push_back({name, cell(estimate)});
    }
    findings_.json["joint"].update(
        {{"relative_error", fit->error}, {"degenerate", fit->degenerate}});
    findings_.tables.emplace_back(
        fmt::format("loss = E + A / parameters^alpha + B / positions^beta, which misses the runs "
                    "by {:.2f}%{}",
                    100 * fit->error, fit->degenerate ? ". These runs do not pin it down" : ""),
        terms);

    const double most = std::ranges::max(runs_, {}, &ScalingRun::flops).flops;
    if (budgets.empty()) budgets = {most / 10, most, 10 * most, 100 * most};
    Table advice{{{"operations", "parameters", "positions", "loss", ""}}};
    for (const double flops : budgets) add_advice(*fit, flops, advice);
    if (advice.rows.size() > 1) findings_.tables.emplace_back("What the joint law advises", advice);
  }

  Findings take() { return std::move(findings_); }

 private:
  Chart chart_against(const std::string& x) const {
    return {fmt::format("Test {} against {}", metric_, x), x, metric_, true, true};
  }

  /// Averages over the seeds, since otherwise the luckiest seed would set the frontier.
  std::vector<ScalingRun> means() const {
    std::map<std::array<double, 3>, std::vector<double>> losses;
    for (const ScalingRun& run : runs_)
      losses[{run.parameters, run.positions, run.flops}].push_back(run.loss);
    std::vector<ScalingRun> all;
    all.reserve(losses.size());
    for (const auto& [key, values] : losses)
      all.push_back({key[0], key[1], key[2], mean_of(values).value});
    return all;
  }

  /// Null if the points give no law.
  Json add_fit(const std::string& name, std::span<const Point> points, Series line, Chart& chart) {
    const auto law = fit_power_law(points);
    if (!law) return nullptr;
    line.dashed = true;
    for (const double x : {points.front().x, points.back().x})
      line.points.push_back({x, law->at(x)});
    chart.series.push_back(std::move(line));
    powers_.rows.push_back(
        {name, std::to_string(points.size()), short_number(law->coefficient), cell(law->exponent)});
    return {{"coefficient", law->coefficient}, {"exponent", estimate_json(law->exponent)}};
  }

  void add_advice(const JointFit& fit, double flops, Table& table) {
    const auto best = fit.law.best_for(flops);
    if (!best) return;
    Json& json = findings_.json["advice"].emplace_back(Json{{"flops", flops}});
    auto& row = table.rows.emplace_back(std::vector{short_number(flops)});
    for (const auto& [name, quantity] : {std::pair{"parameters", &ScalingRun::parameters},
                                         {"positions", &ScalingRun::positions},
                                         {"loss", &ScalingRun::loss}}) {
      const Estimate estimate = fit.estimate([&, member = quantity](const JointLaw& law) {
        const auto again = law.best_for(flops);
        return again ? (*again).*member : NAN;
      });
      json[name] = estimate_json(estimate);
      row.push_back(cell(estimate));
    }
    const auto outside = [&](Quantity quantity) {
      const auto [least, most] = std::ranges::minmax(runs_, {}, quantity);
      return (*best).*quantity < least.*quantity || (*best).*quantity > most.*quantity;
    };
    const bool extrapolates = outside(&ScalingRun::flops) || outside(&ScalingRun::parameters) ||
                              outside(&ScalingRun::positions);
    json["extrapolates"] = extrapolates;
    row.emplace_back(extrapolates ? "extrapolates" : "");
  }

  std::span<const ScalingRun> runs_;
  std::string metric_;
  Findings findings_;
  Table powers_{{{"law", "runs", "c", "exponent"}}};
};

}  // namespace

Findings scaling_laws(std::span<const ScalingRun> runs, const std::string& metric,
                      std::vector<double> budgets) {
  ScalingReport laws(runs, metric);
  laws.add_law("data", &ScalingRun::positions, "positions", &ScalingRun::parameters, "parameters");
  laws.add_law("size", &ScalingRun::parameters, "parameters", &ScalingRun::positions, "positions");
  laws.add_compute_law();
  laws.add_joint_law(std::move(budgets));
  return laws.take();
}

}  // namespace hunch
