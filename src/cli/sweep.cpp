#include "sweep/sweep.h"
#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"

namespace hunch {
namespace {

struct SweepFlags {
  SweepRequest request;
  bool json = false;
};

void add_flags(CLI::App& command, SweepFlags& options) {
  SweepRequest& request = options.request;
  command.add_option("file", request.file, "The sweep, in TOML")->required();
  command.add_option("-o,--output", request.folder, "Its folder; finished runs are not repeated")
      ->required();
  command.add_option("--data", request.data, "To train on, in place of the file's");
  command.add_option("--test", request.test, "To measure on, in place of the file's");
  command.add_option("--set", request.assignments, "Change a setting in every run")
      ->type_name("KEY=VALUE");
  command
      .add_option("--budget", request.budgets, "Advise a size and data for this many operations")
      ->delimiter(',')
      ->check(within({1, 1e40}));
  command.add_option("--device", request.device, "cpu (the default), cuda or cuda:N");
  command.add_option("--jobs", request.jobs, "Runs at a time, which share out the cores")
      ->check(within({1, 4096}));
  command.add_flag("--report-only", request.report_only,
                   "Report what is finished, and run nothing");
  add_threads_flag(command, request.threads);
  add_json_flag(command, options.json);
}

void run(const SweepFlags& options) {
  const Json report = sweep(options.request);
  Json counts = {{"report", report["report"]}, {"finished", 0}};
  for (const Json& each : report["runs"]) {
    const std::string status = each["status"];
    counts[status] = counts.value(status, 0) + 1;
  }
  print_report(options.json ? report : counts, options.json);
}

}  // namespace

void add_sweep_command(CLI::App& app) {
  add_command<SweepFlags>(
      app, "sweep", "Train over a grid of settings, and fit and plot the results", add_flags, run);
}

}  // namespace hunch
