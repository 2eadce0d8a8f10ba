#include "sweep/sweep_report.h"

#include "report/axis.h"
#include "report/page.h"
#include "sweep/curves.h"
#include "sweep/findings.h"
#include "util/error.h"
#include "util/progress.h"
#include "util/text.h"

namespace hunch {

double SweepRun::metric(const std::string& name) const {
  const Json& test = result["test"];
  if (test.contains(name)) return test[name];
  std::vector<std::string_view> known;
  for (auto item = test.begin(); item != test.end(); ++item) known.push_back(item.key());
  fail("{} has no metric {}; {}", point->name, quote(name),
       known.empty() ? "it had no positions to validate on" : suggest(name, known));
}

namespace {

Findings list_runs(const SweepPlan& plan, std::span<const SweepRun> runs) {
  Findings findings;
  Table table{{{"run", "parameters", "positions", "operations", "seconds", plan.metric}}};
  std::vector<RunLog> logs;
  for (const SweepRun& run : runs) {
    const std::string name = run.folder.filename().string();
    const char* status = run.succeeded()        ? "finished"
                         : run.result.is_null() ? "unfinished"
                                                : "failed";
    Json& json = findings.json["runs"].emplace_back(
        Json{{"name", name}, {"seed", run.seed}, {"status", status}});
    for (const auto& [axis, value] : run.point->place) json["settings"][axis] = value;
    if (!run.result.is_null()) json.update(run.result);
    json.erase("config");
    auto& row = table.rows.emplace_back(std::vector<std::string>{name, "", "", "", "", status});
    if (!run.succeeded()) continue;
    json[plan.metric] = run.metric(plan.metric);
    row = {name,
           short_number(json["parameters"]),
           short_number(json["positions"]),
           short_number(json["flops"]),
           short_number(json["seconds"]),
           fmt::format("{:.4f}", run.metric(plan.metric))};
    if (fs::exists(run.folder / "metrics.jsonl") && run.seed == plan.seeds[0])
      logs.push_back(read_run_log(run.folder, run.point->name));
  }
  findings.tables.emplace_back("The runs", table);
  findings.charts.emplace_back("training", overlay(logs, "positions", "loss"));
  findings.charts.back().second.title = "Training loss, with the first seed";
  return findings;
}

std::vector<Findings> draw_conclusions(const SweepPlan& plan, std::span<const SweepRun> runs,
                                       const std::vector<double>& budgets) {
  std::vector<Variant> variants;
  std::vector<ScalingRun> points;
  for (const SweepRun& run : runs) {
    if (!run.succeeded()) continue;
    if (variants.empty() || variants.back().name != run.point->name)
      variants.push_back({run.point->name, run.point->place, {}});
    variants.back().tests.push_back(run.result["test"]);
    points.push_back({run.result["parameters"], run.result["positions"], run.result["flops"],
                      run.metric(plan.metric)});
  }
  std::vector<Findings> parts;
  if (plan.laws && !points.empty()) {
    Findings& laws = parts.emplace_back(scaling_laws(points, plan.metric, budgets));
    laws.json = {{"laws", laws.json}};
  }
  if (!variants.empty()) {
    Findings& compared = parts.emplace_back(compare_variants(variants, plan.metric));
    if (plan.laws) compared = {compared.json};
  }
  return parts;
}

}  // namespace

Json write_sweep_report(const SweepPlan& plan, std::span<const SweepRun> runs,
                        const SweepRequest& request) {
  std::vector<Findings> parts = draw_conclusions(plan, runs, request.budgets);
  parts.push_back(list_runs(plan, runs));
  const fs::path page = request.folder / "report.html";
  Json report = {{"title", plan.title}, {"metric", plan.metric}, {"report", page.string()}};
  for (const Findings& part : parts) {
    report.update(part.json);
    if (&part == &parts.back()) break;
    for (const auto& [caption, table] : part.tables)
      note(fmt::format("\n{}\n{}", caption, trim(table.to_text())));
  }
  write_file_atomically(page, html_page(plan.title, publish_findings(parts, request.folder)));
  write_file_atomically(request.folder / "report.json", to_text(report, 2) + '\n');
  return report;
}

}  // namespace hunch
