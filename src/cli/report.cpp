#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "report/page.h"
#include "report/table.h"
#include "sweep/curves.h"
#include "util/sleep.h"

namespace hunch {
namespace {

struct ReportFlags {
  std::vector<fs::path> runs;
  fs::path output = "report.html";
  std::string x = "positions";
  double watch = 0;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, ReportFlags& options) {
  command.add_option("runs", options.runs, "Run folders, finished or live, or folders of them")
      ->required();
  command.add_option("-o,--output", options.output, "The page to write")->capture_default_str();
  command.add_option("--x", options.x, "What runs along the bottom")
      ->transform(one_of({"positions", "step", "seconds"}))
      ->capture_default_str();
  command
      .add_option("--watch", options.watch, "Write it again every this many seconds, until Ctrl-C")
      ->check(within({1, 1e6}));
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

/// By this, a page that an earlier report wrote is known, and may be replaced.
constexpr std::string_view kReportMark = "<!-- hunch report -->";

Table latest_figures(std::span<const RunLog> runs) {
  const std::vector<std::string> keys = {"step", "positions",       "seconds",
                                         "loss", "validation/loss", "validation/top1"};
  Table table{{{"run"}}};
  table.rows[0].insert(table.rows[0].end(), keys.begin(), keys.end());
  for (const RunLog& run : runs) {
    auto& row = table.rows.emplace_back(std::vector{run.name});
    for (const std::string& key : keys) {
      const std::vector<Point> curve = run.curve("step", key);
      const int digits = key == "step" || key == "positions" || key == "seconds" ? 0 : 4;
      row.push_back(curve.empty() ? "" : fmt::format("{:.{}f}", curve.back().y, digits));
    }
  }
  return table;
}

std::vector<RunLog> write_page(const ReportFlags& options) {
  const bool own = fs::is_regular_file(options.output) &&
                   read_file(options.output).find(kReportMark) != std::string::npos;
  OutputFiles outputs(options.overwrite || own, options.runs);
  AtomicFile& page = outputs.claim(options.output);
  std::vector<RunLog> runs = read_run_logs(options.runs);
  std::string body(kReportMark);
  if (options.watch > 0)
    body += fmt::format(R"(<meta http-equiv="refresh" content="{:.0f}">)", options.watch);
  body += latest_figures(runs).to_html() + "<p><section>";
  for (const std::string& metric : logged_metrics(runs)) {
    if (metric.find('@') == std::string::npos) body += overlay(runs, options.x, metric).to_html();
  }
  page.finish_with(html_page("Training curves", body + "</section>"));
  return runs;
}

void report(const ReportFlags& options) {
  const std::vector<RunLog> runs = write_page(options);
  Json json = {{"report", options.output.string()}};
  for (const RunLog& run : runs)
    json["runs"].push_back({{"name", run.name}, {"metrics", run.lines}});
  if (options.json) print_json(json);
  if (!options.json)
    print(fmt::format("{}\nThe curves are in {}\n", latest_figures(runs).to_text(),
                      options.output.string()));
  while (options.watch > 0) {
    sleep_seconds(options.watch);
    write_page(options);
  }
}

}  // namespace

void add_report_command(CLI::App& app) {
  add_command<ReportFlags>(app, "report", "Overlay the curves of runs", add_flags, report);
}

}  // namespace hunch
