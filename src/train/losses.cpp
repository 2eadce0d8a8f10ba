#include "train/losses.h"

#include <ATen/ATen.h>

#include <algorithm>

#include "model/network.h"
#include "model/think_time.h"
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

/// The cross-entropy of each row, or 0 where its class is -1.
at::Tensor class_losses(const at::Tensor& logits, std::span<const int32_t> classes,
                        const char* name, Metrics& metrics) {
  at::Tensor losses =
      at::cross_entropy_loss(logits, index_tensor(classes), {}, at::Reduction::None, -1);
  const auto known = std::ranges::count_if(classes, [](int32_t value) { return value >= 0; });
  metrics.add(name, losses.sum().item<double>(), static_cast<double>(known));
  return losses;
}

at::Tensor result_loss(const at::Tensor& logits, const Examples& examples, Metrics& metrics) {
  return class_losses(logits, examples.result, "result_loss", metrics)
      .dot(at::tensor(examples.result_weight));
}

at::Tensor future_loss(const at::Tensor& logits, const Examples& examples, Metrics& metrics) {
  const int64_t plies = logits.size(1);
  const at::Tensor losses =
      class_losses(logits.flatten(0, 1), examples.future, "future_loss", metrics);
  return losses.view({-1, plies}).sum(0).dot(at::pow(0.5, at::arange(plies, at::kFloat)));
}

/// The negative log-likelihood, in double precision because beta runs into the thousands.
at::Tensor time_loss(const at::Tensor& head, const Examples& examples, Metrics& metrics) {
  const at::Tensor rows = head.index_select(0, index_tensor(examples.timed))
                              .to(at::kDouble)
                              .clamp(-kTimeLogitLimit, kTimeLogitLimit);
  const at::Tensor share = at::tensor(examples.think_share).to(at::kDouble);
  const at::Tensor alpha = rows.select(1, 1).exp();
  const at::Tensor beta = alpha * (-rows.select(1, 0)).exp();
  const at::Tensor loss = (alpha.lgamma() + beta.lgamma() - (alpha + beta).lgamma() -
                           (alpha - 1) * share.log() - (beta - 1) * (-share).log1p())
                              .sum();
  metrics.add("time_loss", loss.item<double>(), static_cast<double>(examples.timed.size()));
  return loss.to(at::kFloat);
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
  if (const auto future = graph.find_output(kFutureOutput)) {
    loss = loss + config.future_weight * future_loss(outputs[*future], examples, metrics);
  }
  if (const auto time = graph.find_output(kTimeOutput)) {
    loss = loss + config.time_weight * time_loss(outputs[*time], examples, metrics);
  }
  metrics.add("loss", loss.item<double>(), static_cast<double>(examples.batch.sizes.batch));
  return loss;
}

}  // namespace hunch
