#include "sweep/reproduction/reproduction_report.h"

#include "report/axis.h"
#include "report/page.h"
#include "sweep/curves.h"
#include "sweep/findings.h"
#include "sweep/reproduction/recipe_values.h"
#include "sweep/reproduction/verdict.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// More curves than this in one chart cannot be told apart.
constexpr size_t kMostCurves = kPalette.size();

/// Calls visit(step, summary, cost) for each run that was done.
void for_each_run(const Recipe& recipe, std::span<const StepCost> costs, const StepResults& results,
                  const auto& visit) {
  for (size_t i = 0; i < costs.size(); ++i) {
    const RecipeStep& step = recipe.steps[i];
    if (step.trains() && results.printed.contains(step.name))
      visit(step, results.printed.at(step.name), costs[i]);
  }
}

/// Also makes them figures of `results`.
Findings fit_laws(const Recipe& recipe, std::span<const StepCost> costs, StepResults& results) {
  if (recipe.laws.empty()) return {};
  std::vector<ScalingRun> runs;
  for_each_run(recipe, costs, results, [&](const auto& step, const Json& run, const auto& cost) {
    const auto loss = results.find("@" + step.name + "/validation/loss");
    if (!step.name.starts_with(recipe.laws) || !loss) return;
    const double positions = run["positions"];
    runs.push_back(
        {cost.parameters, positions, cost.flops / cost.positions * positions, loss->value});
  });
  if (runs.empty()) {
    results.skipped[std::string(kLawsStep)] = "the data is too little for any of the runs";
    return {};
  }
  Findings laws = scaling_laws(runs, "loss", {});
  results.printed[std::string(kLawsStep)] = laws.json;
  laws.json = {{"laws", laws.json}};
  return laws;
}

Findings judge_claims(const Recipe& recipe, const StepResults& results,
                      const ReproductionRequest& request) {
  Findings findings = {{{"claims", Json::array()}}};
  Table table{{{"Claim", "Theirs", "Ours", "It holds", "Verdict"}}};
  for (const Claim& claim : recipe.claims) {
    const ClaimVerdict verdict = judge_claim(claim, results, request);
    const std::string ours = verdict.ours ? figure_text(*verdict.ours, unit_named(claim.unit)) : "";
    table.rows.push_back(
        {claim.text, claim.theirs, ours, range_in_words(claim), verdict.in_words()});
    findings.json["claims"].push_back(
        {{"claim", claim.text},
         {"theirs", claim.theirs},
         {"ours", verdict.ours ? estimate_json(*verdict.ours) : Json()},
         {"ours_in_words", ours},
         {"holds", range_in_words(claim)},
         {"verdict", verdict.key()},
         {"verdict_in_words", verdict.in_words()}});
  }
  findings.tables.emplace_back("The claims", table);
  return findings;
}

void add_recipe_table(const RecipeTable& wanted, const StepResults& results, Findings& findings) {
  Table table{{{""}}};
  for (const std::string& row : wanted.rows) table.rows.push_back({row});
  Chart chart = {.title = wanted.title, .categories = wanted.rows};
  Json json = {{"title", wanted.title}, {"rows", wanted.rows}};
  for (const RecipeTable::Column& column : wanted.columns) {
    const ShownAs unit = unit_named(column.unit);
    chart.percent = unit == ShownAs::Percent;
    table.rows[0].push_back(column.name);
    Series series = {column.name, chart.series.size(), Series::Style::Both};
    for (size_t row = 0; row < wanted.rows.size(); ++row) {
      const Json& cell = column.cells[row];
      std::optional<Estimate> estimate;
      if (is_figure(cell)) estimate = results.find(cell);
      if (cell.is_number()) estimate = Estimate{cell.get<double>()};
      if (estimate) series.add(row, *estimate);
      table.rows[row + 1].push_back(estimate          ? figure_text(*estimate, unit)
                                    : is_figure(cell) ? "-"
                                                      : value_as_text(cell));
      json["columns"][column.name].push_back(estimate ? estimate_json(*estimate) : Json());
    }
    if (!series.points.empty()) chart.series.push_back(std::move(series));
  }
  findings.json["tables"].push_back(json);
  findings.tables.emplace_back(wanted.title, std::move(table));
  if (wanted.chart && !chart.series.empty())
    findings.charts.emplace_back(fmt::format("table-{}", findings.tables.size()), std::move(chart));
}

Findings describe_runs(const Recipe& recipe, std::span<const StepCost> costs,
                       const StepResults& results, const fs::path& folder) {
  Table table{{{"run", "parameters", "positions", "time"}}};
  std::vector<RunLog> logs;
  for_each_run(recipe, costs, results, [&](const auto& step, const Json& run, const auto& cost) {
    table.rows.push_back({step.name, short_number(cost.parameters), short_number(run["positions"]),
                          format_duration(run["seconds"])});
    if (fs::exists(folder / step.name / "metrics.jsonl"))
      logs.push_back(read_run_log(folder / step.name, step.name));
  });
  Findings findings;
  findings.tables.emplace_back("The runs", table);
  if (!logs.empty() && logs.size() <= kMostCurves) {
    findings.charts.emplace_back("training", overlay(logs, "positions", "loss"));
    findings.charts.back().second.title = "Training loss";
  }
  return findings;
}

std::string commands_html(const Recipe& recipe, const StepResults& results) {
  Table table{{{"step", "command"}}};
  for (const RecipeStep& step : recipe.steps) {
    const auto skipped = results.skipped.find(step.name);
    table.rows.push_back({step.name, skipped == results.skipped.end()
                                         ? "hunch " + step.command
                                         : "skipped: " + skipped->second});
  }
  return "<details class=words><summary>The commands</summary>" + table.to_html() + "</details>";
}

}  // namespace

Json steps_json(const Recipe& recipe, const StepResults& results) {
  Json steps = Json::array();
  for (const RecipeStep& step : recipe.steps) {
    const char* status = results.printed.contains(step.name)   ? "done"
                         : results.skipped.contains(step.name) ? "skipped"
                                                               : "to do";
    steps.push_back({{"name", step.name}, {"command", step.command}, {"status", status}});
  }
  return steps;
}

Json write_reproduction_report(const Recipe& recipe, std::span<const StepCost> costs,
                               StepResults results, const ReproductionRequest& request) {
  const Findings laws = fit_laws(recipe, costs, results);
  const Findings claims = judge_claims(recipe, results, request);
  Findings tables;
  for (const RecipeTable& table : recipe.tables) add_recipe_table(table, results, tables);
  const std::array parts = {tables, laws, describe_runs(recipe, costs, results, request.folder)};

  const fs::path page = request.folder / "report.html";
  const std::string title = fmt::format("{}, at {} scale{}", recipe.title, request.scale,
                                        request.trial ? ": a trial" : "");
  Json report = {{"title", recipe.title},
                 {"scale", request.scale},
                 {"trial", request.trial},
                 {"report", page.string()}};
  report.update(claims.json);
  for (const Findings& part : parts) report.update(part.json);
  report["steps"] = steps_json(recipe, results);

  const std::string head = fmt::format(
      "<p>{}</p><div class=words>{}</div><p>In brackets are 95% intervals. A claim held if our "
      "interval lies where it holds, and did not if it lies wholly elsewhere. Where two runs are "
      "compared, the interval is widened by the gap between two seeds of one run.</p>",
      escape_html(recipe.about), claims.tables[0].second.to_html());
  write_file_atomically(page, html_page(title, head + publish_findings(parts, request.folder) +
                                                   commands_html(recipe, results)));
  write_file_atomically(request.folder / "report.json", to_text(report, 2) + '\n');
  return report;
}

}  // namespace hunch
