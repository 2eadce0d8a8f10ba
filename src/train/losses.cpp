#include "train/losses.h"

#include <ATen/ATen.h>

#include <algorithm>

#include "model/network.h"
#include "torch/forward.h"

namespace hunch {
namespace {

at::Tensor policy_loss(const at::Tensor& log_probabilities, const Examples& examples,
                       Metrics& metrics) {
  const at::Tensor flat = log_probabilities.reshape({-1});
  at::Tensor loss = -flat.index_select(0, index_tensor(examples.played)).sum();

  const std::vector<float> values = from_torch(flat).values;
  const size_t positions = examples.played.size();
  int correct = 0;
  for (size_t i = 0; i < positions; ++i) {
    const auto end = i + 1 < positions ? values.begin() + examples.first_move[i + 1] : values.end();
    const auto best = std::max_element(values.begin() + examples.first_move[i], end);
    correct += best - values.begin() == examples.played[i] ? 1 : 0;
  }
  metrics.add("policy_loss", loss.item<double>(), static_cast<double>(positions));
  metrics.add("top1", correct, static_cast<double>(positions));
  return loss;
}

at::Tensor result_loss(const at::Tensor& logits, const Examples& examples, Metrics& metrics) {
  at::Tensor loss =
      at::cross_entropy_loss(logits, index_tensor(examples.result), {}, at::Reduction::Sum, -1);
  const auto known =
      std::ranges::count_if(examples.result, [](int32_t result) { return result >= 0; });
  metrics.add("result_loss", loss.item<double>(), static_cast<double>(known));
  return loss;
}

}  // namespace

at::Tensor total_loss(const Graph& graph, std::span<const at::Tensor> outputs,
                      const Examples& examples, const TrainConfig& config, Metrics& metrics) {
  at::Tensor loss = at::zeros({});
  if (const auto policy = graph.find_output(kPolicyOutput)) {
    loss = loss + policy_loss(outputs[*policy], examples, metrics);
  }
  if (const auto result = graph.find_output(kResultOutput)) {
    loss = loss + config.result_weight * result_loss(outputs[*result], examples, metrics);
  }
  metrics.add("loss", loss.item<double>(), static_cast<double>(examples.batch.sizes.batch));
  return loss;
}

}  // namespace hunch
