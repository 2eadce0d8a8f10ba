// ./run bench-peers: Hunch's runtime against ONNX Runtime and LibTorch, on encoded positions.
#include <cmath>
#include <map>

#include "contest.h"
#include "eval/speed.h"
#include "model/network.h"
#include "report/table.h"
#include "runtime/runtime.h"
#include "torch/torch_executor.h"
#include "util/progress.h"
#include "util/threads/thread_pool.h"

namespace hunch {
namespace {

using Task = std::function<void()>;

constexpr int kThreads = 2;
constexpr size_t kBatch = 64;

class Race {
 public:
  Race(std::string preset, bool quick)
      : preset_(std::move(preset)),
        quick_(quick),
        model_(model_for(preset_)),
        graph_(build_network(model_.spec, *make_encoder(model_.spec)).for_play()),
        // Untrained weights have no default. They are run in the fastest.
        precision_(model_.training.empty() ? Precision::Int8 : model_.precision),
        peers_(onnx_entrants(graph_, model_.weights, kThreads)) {
    for (size_t i = 0; i < kPrecisionNames.size(); ++i) {
      ours_.push_back({std::string(kPrecisionNames[i]),
                       make_runtime(graph_, model_.weights, {static_cast<Precision>(i)})});
    }
    for (const bool bf16 : {false, true})
      peers_.push_back({bf16 ? "libtorch_bf16" : "libtorch_fp32",
                        make_torch_executor(graph_, model_.weights, bf16)});
  }

  Json run(size_t batch) {
    const bool large = graph_.flops({1, 32}) > 1'000'000'000;
    const size_t positions = batch > 1 ? batch : large ? 8 : 48;
    const int threads = batch > 1 ? kThreads : 1;
    std::vector<Task> tasks;
    tasks.reserve(ours_.size());
    for (const Entrant& entrant : ours_)
      tasks.push_back(
          task_of(entrant, positions, std::min(batch, positions_per_run(graph_)), threads));
    std::vector<const Entrant*> chosen;
    for (auto& [name, best] : fastest_ways(positions, batch)) {
      chosen.push_back(best.entrant);
      tasks.push_back(best.task);
    }
    const PeakLoop peak(precision_);
    tasks.push_back(peak.task);
    const std::vector<double> seconds = time_in_turn(tasks, (quick_ ? 1 : 6) * (large ? 3 : 1));

    const double to_ms = 1000.0 * static_cast<double>(batch) / static_cast<double>(positions);
    const auto own = static_cast<size_t>(precision_);
    Json row = {{"preset", preset_},
                {"batch", batch},
                {"threads", threads},
                {"precision", ours_[own].name},
                {"hunch_ms", seconds[own] * to_ms},
                {"peers", {}},
                {"kl_to_fp32", divergence(ours_[own])}};
    double fastest = HUGE_VAL;
    for (size_t i = 0; i < chosen.size(); ++i) {
      row["peers"][chosen[i]->name] = seconds[ours_.size() + i] * to_ms;
      row["peers_kl_to_fp32"][chosen[i]->name] = divergence(*chosen[i]);
      fastest = std::min(fastest, seconds[ours_.size() + i]);
    }
    for (size_t i = 0; i < ours_.size(); ++i)
      row["hunch_ms_by_precision"][ours_[i].name] = seconds[i] * to_ms;
    const auto operations = static_cast<double>(
        graph_.flops(benchmark_batches(model_.spec, positions, positions)[0].sizes));
    const double peak_rate = peak.operations / seconds.back();
    row.update({{"ratio", fastest / seconds[own]},
                {"peak_gops", peak_rate / 1e9},
                {"share_of_peak", operations / seconds[own] / peak_rate / threads}});
    return row;
  }

 private:
  struct Way {
    const Entrant* entrant = nullptr;
    Task task;
    double seconds = HUGE_VAL;
  };

  /// Runs the positions `each` at a time, which `workers` take in turn.
  Task task_of(const Entrant& entrant, size_t positions, size_t each, int workers) {
    return [this, &entrant, workers, batches = benchmark_batches(model_.spec, positions, each)] {
      const auto run_one = [&](size_t i) {
        thread_local Outputs outputs;
        entrant.executor->run(batches[i], outputs);
      };
      if (workers > 1) pool_.for_each(batches.size(), run_one);
      for (size_t i = 0; workers == 1 && i < batches.size(); ++i) run_one(i);
    };
  }

  /// A trial of each form of the graph and, for a batch, of each way to share it between threads.
  std::map<std::string, Way> fastest_ways(size_t positions, size_t batch) {
    std::map<std::string, Way> best;
    for (const Entrant& entrant : peers_) {
      std::vector<Task> ways;
      if (batch == 1 && entrant.threads == 1) ways = {task_of(entrant, positions, 1, 1)};
      if (batch > 1 && entrant.threads > 1) ways = {task_of(entrant, positions, batch, 1)};
      if (batch > 1 && entrant.threads == 1)
        ways = {task_of(entrant, positions, 4, kThreads),
                task_of(entrant, positions, batch / kThreads, kThreads)};
      const std::vector<double> seconds =
          ways.empty() ? std::vector<double>() : time_in_turn(ways, quick_ ? 0 : 0.3);
      for (size_t i = 0; i < ways.size(); ++i) {
        if (seconds[i] < best[entrant.name].seconds)
          best[entrant.name] = {&entrant, ways[i], seconds[i]};
      }
    }
    return best;
  }

  /// Of the policy from Hunch's in fp32: the mean over some positions, in nats.
  double divergence(const Entrant& entrant) const {
    constexpr size_t kPositions = 12;
    const size_t policy = *graph_.find_output(kPolicyOutput);
    double sum = 0;
    for (const Batch& batch : benchmark_batches(model_.spec, kPositions, 1)) {
      Outputs exact;
      Outputs given;
      ours_[0].executor->run(batch, exact);
      entrant.executor->run(batch, given);
      for (size_t i = 0; i < exact[policy].size(); ++i)
        sum += std::exp(double{exact[policy][i]}) * (exact[policy][i] - given[policy][i]);
    }
    return std::max(0.0, sum / kPositions);
  }

  std::string preset_;
  bool quick_;
  Model model_;
  Graph graph_;
  Precision precision_;
  std::vector<Entrant> peers_;
  std::vector<Entrant> ours_;  ///< By Precision.
  ThreadPool pool_{kThreads};
};

std::string as_table(const Json& rows) {
  Table table{{{"ms", "batch", "threads", "precision", "hunch"}}};
  for (const auto& peer : rows[0]["peers"].items()) table.rows[0].push_back(peer.key());
  table.rows[0].insert(table.rows[0].end(), {"ratio", "of peak", "KL to fp32"});
  for (const Json& row : rows) {
    auto& cells = table.rows.emplace_back();
    const auto add = [&](const Json& ms) {
      cells.push_back(fmt::format("{:.4g}", ms.get<double>()));
    };
    cells = {row["preset"], to_text(row["batch"]), to_text(row["threads"]), row["precision"]};
    add(row["hunch_ms"]);
    for (const Json& ms : row["peers"]) add(ms);
    cells.push_back(fmt::format("{:.2f}", row["ratio"].get<double>()));
    cells.push_back(fmt::format("{:.0f}%", 100 * row["share_of_peak"].get<double>()));
    cells.push_back(fmt::format("{:.5f}", row["kl_to_fp32"].get<double>()));
  }
  return table.to_text();
}

}  // namespace

void race_peers(bool quick, bool json, const std::vector<std::string>& presets) {
  Json rows = Json::array();
  for (const std::string& preset : presets) {
    note("timing " + preset);
    Race race(preset, quick);
    for (const size_t batch : {size_t{1}, kBatch}) rows.push_back(race.run(batch));
  }
  fmt::print("{}", json ? to_text(rows) + "\n" : as_table(rows));
}

}  // namespace hunch
