// Does a sweep's runs.
#include <atomic>
#include <map>

#include "data/selection/inputs.h"
#include "model/network.h"
#include "sweep/sweep_report.h"
#include "train/growth.h"
#include "train/learning/learner.h"
#include "train/run/run_folder.h"
#include "train/run_estimate.h"
#include "util/hash.h"
#include "util/os/system.h"
#include "util/progress.h"
#include "util/sleep.h"

namespace hunch {
namespace {

fs::path result_file(const SweepRun& run) { return run.folder / "result.json"; }

TrainRequest request_for(const SweepRun& run, const SweepRequest& request) {
  TrainRequest training;
  training.folder = run.folder;
  training.preset = run.point->preset;
  training.assignments = run.point->assignments;
  training.seed = run.seed;
  training.device = request.device;
  training.threads =
      request.threads > 0 ? request.threads : std::max(1, thread_count() / request.jobs);
  training.alone = true;
  return training;
}

/// Without what may differ from one machine to the next.
Json comparable(const RunConfig& config) {
  Json json = write_settings(config);
  for (const char* key : {"device", "precision", "micro_batch", "checkpoint_seconds", "log_steps"})
    json["train"].erase(key);
  json["labelling"].erase("engine");
  for (const char* key : {"/data/paths", "/data/test", "/labelling/games"}) {
    for (Json& path : json[Json::json_pointer(key)])
      path = fs::path(path.get<std::string>()).filename().string();
  }
  return json;
}

/// Of what the files and datasets hold, wherever they are.
class DataHashes {
 public:
  /// Empty if one is not here, as when a report is written on another machine.
  std::string of(const RunConfig& config) {
    uint64_t hash = 0;
    for (const auto* paths : {&config.data.paths, &config.data.test, &config.labelling.games}) {
      for (const std::string& path : *paths) {
        if (!fs::is_regular_file(path) && !fs::is_directory(path)) return "";
        if (!known_.contains(path))
          known_[path] = Inputs::resolve(std::array{fs::path(path)}).content_hash();
        hash = hash_bytes(to_hex(known_[path]), hash);
      }
    }
    return to_hex(hash);
  }

 private:
  std::map<std::string, uint64_t> known_;
};

void read_result(SweepRun& run) {
  if (!fs::exists(result_file(run))) return;
  try {
    run.result = parse_json(read_file(result_file(run)));
    // Keys that were added since take their defaults.
    RunConfig before;
    read_settings(run.result.at("config"), before);
    const Json changes = Json::diff(comparable(before), run.config);
    if (!changes.empty()) {
      std::string key = changes[0]["path"].get<std::string>().substr(1);
      std::ranges::replace(key, '/', '.');
      fail("it was run with another {}; choose another folder, or remove that run", key);
    }
    const std::string data = run.result.value("data_hash", "");
    if (!data.empty() && !run.data_hash.empty() && data != run.data_hash)
      fail("it was run on other games; choose another folder, or remove that run");
  } catch (const std::exception& error) {
    fail("cannot use {}: {}", run.folder.string(), error.what());
  }
}

/// Checks every run's settings before the first one starts.
std::vector<SweepRun> plan_runs(const SweepPlan& plan, const SweepRequest& request) {
  std::vector<SweepRun> runs;
  DataHashes hashes;
  for (const GridPoint& point : plan.points) {
    for (const int64_t seed : plan.seeds) {
      SweepRun& run = runs.emplace_back(SweepRun{
          &point, seed, request.folder / "runs" / fmt::format("{},seed={}", point.name, seed), {}});
      try {
        const RunConfig config = RunFolder::config_for(request_for(run, request));
        run.config = comparable(config);
        run.data_hash = hashes.of(config);
      } catch (const Error& error) {
        fail("{}: {}: {}", request.file.string(), point.name, error.what());
      }
      read_result(run);
      const auto test_set = [](Json config) {
        Json& data = config["data"];
        return Json::array({data["test"].empty()
                                ? Json::array({data["paths"], data["split"], data["validation"]})
                                : data["test"],
                            data["filter"], config["train"]["validation_positions"]});
      };
      if (plan.laws && test_set(run.config) != test_set(runs[0].config))
        fail("scaling laws need one test set, but that of {} differs from the first run's",
             point.name);
    }
  }
  return runs;
}

/// A run that diverges has a result too, since finding such settings is part of a sweep.
void perform(SweepRun& run, const SweepRequest& request) {
  Json result;
  try {
    const Json summary = train(request_for(run, request));
    RunConfig config;
    read_settings(run.config, config);
    const double positions = summary["positions"];
    const ModelSpec spec = stage_at(config, positions).spec;
    result = {{"parameters", build_network(spec, *make_encoder(spec)).parameter_count()},
              {"positions", summary["positions"]},
              {"flops", RunCost(config).flops(positions)},
              {"seconds", summary["seconds"]},
              {"test", summary["validation"]}};
  } catch (const Diverged& error) {
    result = {{"error", error.what()}};
  }
  result["config"] = run.config;
  result["data_hash"] = run.data_hash;
  write_file_atomically(result_file(run), to_text(result, 2) + '\n');
  run.result = result;
}

/// Several processes may work on one folder. Each takes the runs that no other holds.
std::optional<File> claim(const SweepRun& run, const fs::path& locks) {
  File lock(locks / run.folder.filename(), File::Mode::Append);
  return lock.try_lock() ? std::optional(std::move(lock)) : std::nullopt;
}

void perform_all(std::span<SweepRun> runs, const std::string& metric, const SweepRequest& request) {
  const fs::path locks = request.folder / "locks";
  create_folder(locks);
  std::atomic<size_t> done =
      std::ranges::count_if(runs, [](const SweepRun& run) { return !run.result.is_null(); });
  note(fmt::format("{} of {} runs are finished", done.load(), runs.size()));
  std::atomic<bool> failed = false;
  ThreadPool(request.jobs).for_each(runs.size(), [&](size_t i) {
    SweepRun& run = runs[i];
    if (!run.result.is_null() || failed || interrupted()) return;
    const std::optional<File> lock = claim(run, locks);
    if (lock) read_result(run);
    if (!lock || !run.result.is_null()) return;
    const std::string name = run.folder.filename().string();
    try {
      const Silence silence(request.jobs > 1);
      note("starting " + name);
      perform(run, request);
      // Only a run can tell which metrics there are, so a misspelt one stops the sweep here.
      if (run.succeeded()) run.metric(metric);
    } catch (const Error& error) {
      failed = true;
      fail("{}: {}", name, error.what());
    }
    note(fmt::format("{} of {}: {} {}", ++done, runs.size(), name,
                     run.result.contains("error") ? "diverged" : "finished"));
  });
  if (interrupted()) fail("interrupted; the same command goes on from here");
}

}  // namespace

Json sweep(const SweepRequest& request) {
  const SweepPlan plan = read_sweep(request);
  std::vector<SweepRun> runs = plan_runs(plan, request);
  if (fs::exists(request.folder) && !fs::is_empty(request.folder) &&
      !fs::exists(request.folder / "locks"))
    fail("{} holds other files; choose a new or empty folder", request.folder.string());
  create_folder(request.folder / "locks");
  if (!request.report_only) perform_all(runs, plan.metric, request);

  File writing(request.folder / "locks" / "report", File::Mode::Append);
  while (!writing.try_lock()) sleep_seconds(0.1);
  for (SweepRun& run : runs) read_result(run);
  return write_sweep_report(plan, runs, request);
}

}  // namespace hunch
