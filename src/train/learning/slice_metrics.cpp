#include "train/learning/slice_metrics.h"

#include <algorithm>

#include "data/records/bands.h"
#include "model/network.h"

namespace hunch {
namespace {

void add_accuracy(std::span<const float> logs, const Examples& slice, Metrics& metrics) {
  const size_t positions = slice.played.size();
  int correct = 0;
  for (size_t i = 0; i < positions; ++i) {
    const auto end = i + 1 < positions ? logs.begin() + slice.first_move[i + 1] : logs.end();
    const auto best = std::max_element(logs.begin() + slice.first_move[i], end);
    const int hit = best - logs.begin() == slice.played[i] ? 1 : 0;
    correct += hit;
    if (slice.bands.empty() || slice.played[i] < 0) continue;
    const std::string_view band = kBandNames[slice.bands[i]];
    metrics.add(fmt::format("policy_loss@{}", band), -logs[slice.played[i]], 1);
    metrics.add(fmt::format("top1@{}", band), hit, 1);
  }
  metrics.add("top1", correct,
              static_cast<double>(positions - std::ranges::count(slice.played, -1)));
}

}  // namespace

std::vector<size_t> measured_outputs(const Graph& graph) {
  std::vector<size_t> outputs;
  for (const std::string_view name : {kTotalsOutput, kPolicyOutput, kLossOutput}) {
    if (const auto output = graph.find_output(name)) outputs.push_back(*output);
  }
  return outputs;
}

void add_slice_metrics(const Objective& objective, const Examples& slice,
                       const OutputReader& output, Metrics& metrics) {
  const Graph& graph = objective.graph;
  const std::span totals = output(*graph.find_output(kTotalsOutput));
  for (size_t i = 0; i < objective.losses.size(); ++i)
    metrics.add(objective.losses[i], totals[2 * i], totals[2 * i + 1]);
  if (const auto policy = graph.find_output(kPolicyOutput))
    add_accuracy(output(*policy), slice, metrics);
  const auto positions = static_cast<double>(slice.batch.sizes.batch);
  if (slice.depths > 0) metrics.add("label_depth", slice.depths, positions);
  metrics.add("loss", output(*graph.find_output(kLossOutput))[0], positions);
}

}  // namespace hunch
