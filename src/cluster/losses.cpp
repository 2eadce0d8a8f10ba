#include "cluster/losses.h"

#include <ATen/ATen.h>

#include <algorithm>

#include "data/records/bands.h"
#include "model/network.h"
#include "model/think_time.h"
#include "torch/forward.h"
#include "train/side_losses.h"

namespace hunch {
namespace {

// Targets go to the device that the output is on.

at::Tensor rows_for(const at::Tensor& output, std::span<const int32_t> rows) {
  return index_tensor(rows).to(output.device());
}

at::Tensor values_for(const at::Tensor& output, const std::vector<float>& values) {
  return at::tensor(values).to(output.device());
}

at::Tensor policy_loss(const at::Tensor& log_probabilities, const Examples& examples,
                       Metrics& metrics) {
  const at::Tensor flat = log_probabilities.reshape({-1});
  at::Tensor loss = -flat.index_select(0, rows_for(flat, examples.policy_rows))
                         .dot(values_for(flat, examples.policy_shares));

  const std::vector<float> values = from_torch(flat).values;
  const size_t positions = examples.played.size();
  int correct = 0;
  for (size_t i = 0; i < positions; ++i) {
    const auto end = i + 1 < positions ? values.begin() + examples.first_move[i + 1] : values.end();
    const auto best = std::max_element(values.begin() + examples.first_move[i], end);
    const int hit = best - values.begin() == examples.played[i] ? 1 : 0;
    correct += hit;
    if (examples.bands.empty() || examples.played[i] < 0) continue;
    const std::string_view band = kBandNames[examples.bands[i]];
    metrics.add(fmt::format("policy_loss@{}", band), -values[examples.played[i]], 1);
    metrics.add(fmt::format("top1@{}", band), hit, 1);
  }
  const auto known = static_cast<double>(positions - std::ranges::count(examples.played, -1));
  metrics.add("policy_loss", loss.item<double>(), known);
  metrics.add("top1", correct, known);
  return loss;
}

/// The cross-entropy of each row, or 0 where its class is -1.
at::Tensor class_losses(const at::Tensor& logits, std::span<const int32_t> classes,
                        const std::string& name, Metrics& metrics) {
  at::Tensor losses =
      at::cross_entropy_loss(logits, rows_for(logits, classes), {}, at::Reduction::None, -1);
  const auto known = std::ranges::count_if(classes, [](int32_t value) { return value >= 0; });
  metrics.add(name, losses.sum().item<double>(), static_cast<double>(known));
  return losses;
}

at::Tensor result_loss(const at::Tensor& logits, const Examples& examples, Metrics& metrics) {
  return class_losses(logits, examples.result, "result_loss", metrics)
      .dot(values_for(logits, examples.result_weight));
}

at::Tensor future_loss(const at::Tensor& logits, const Examples& examples, Metrics& metrics) {
  const int64_t plies = logits.size(1);
  const at::Tensor losses =
      class_losses(logits.flatten(0, 1), examples.future, "future_loss", metrics);
  return losses.view({-1, plies}).sum(0).dot(at::pow(0.5, at::arange(plies, logits.options())));
}

/// The negative log-likelihood, in double precision because beta runs into the thousands.
at::Tensor time_loss(const at::Tensor& head, const Examples& examples, Metrics& metrics) {
  const at::Tensor rows = head.index_select(0, rows_for(head, examples.timed))
                              .to(at::kDouble)
                              .clamp(-kTimeLogitLimit, kTimeLogitLimit);
  const at::Tensor share = values_for(head, examples.think_share).to(at::kDouble);
  const at::Tensor alpha = rows.select(1, 1).exp();
  const at::Tensor beta = alpha * (-rows.select(1, 0)).exp();
  const at::Tensor loss = (alpha.lgamma() + beta.lgamma() - (alpha + beta).lgamma() -
                           (alpha - 1) * share.log() - (beta - 1) * (-share).log1p())
                              .sum();
  metrics.add("time_loss", loss.item<double>(), static_cast<double>(examples.timed.size()));
  return loss.to(at::kFloat);
}

at::Tensor value_loss(const at::Tensor& values, const Examples& examples, Metrics& metrics) {
  const at::Tensor predicted =
      values.reshape({-1}).index_select(0, rows_for(values, examples.valued));
  at::Tensor loss = (predicted - values_for(values, examples.values)).square().sum();
  metrics.add("value_loss", loss.item<double>(), static_cast<double>(examples.valued.size()));
  return loss;
}

/// Over bins, the cross-entropy. Otherwise that of the chance to win, plus the squared error of the
/// nearness of mate.
at::Tensor action_value_loss(const at::Tensor& head, bool bins, const Examples& examples,
                             Metrics& metrics) {
  const at::Tensor rows = head.index_select(0, rows_for(head, examples.scored));
  const at::Tensor targets = values_for(head, examples.scored_targets).reshape_as(rows);
  const at::Tensor losses = bins ? -(at::log_softmax(rows, 1) * targets).sum(1)
                                 : at::softplus(rows.select(1, 0)) -
                                       rows.select(1, 0) * targets.select(1, 0) +
                                       (rows.select(1, 1) - targets.select(1, 1)).square();
  const at::Tensor weights = values_for(head, examples.scored_weights);
  at::Tensor loss = losses.dot(weights);
  metrics.add("action_value_loss", loss.item<double>(), weights.sum().item<double>());
  return loss;
}

}  // namespace

at::Tensor total_loss(const Graph& graph, std::span<const at::Tensor> outputs,
                      const Examples& examples, const TrainConfig& config, Metrics& metrics) {
  at::Tensor loss = outputs[0].new_zeros({});
  if (const auto policy = graph.find_output(kPolicyOutput)) {
    loss = loss + config.policy_weight * policy_loss(outputs[*policy], examples, metrics);
  }
  const auto add_part = [&](std::string_view name, std::span<const int32_t> classes,
                            double weight) {
    if (const auto part = graph.find_output(name)) {
      loss = loss +
             weight *
                 class_losses(outputs[*part], classes, fmt::format("{}_loss", name), metrics).sum();
    }
  };
  add_part(kFromOutput, examples.from_square, 1);
  add_part(kToOutput, examples.to_square, 1);
  add_part(kPairOutput, examples.square_pair, 1);
  add_part(kVocabularyOutput, examples.token, 1);
  add_part(kPromotionOutput, examples.promotion, config.promotion_weight);
  if (const auto value = graph.find_output(kValueOutput)) {
    loss = loss + config.value_weight * value_loss(outputs[*value], examples, metrics);
  }
  for (const std::string_view name : {kActionValueOutput, kValueBinsOutput}) {
    if (const auto head = graph.find_output(name)) {
      loss =
          loss + config.action_value_weight *
                     action_value_loss(outputs[*head], name == kValueBinsOutput, examples, metrics);
    }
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
  const auto positions = static_cast<double>(examples.batch.sizes.batch);
  for (size_t i = 0; i < examples.side_targets.size(); ++i) {
    const auto& [name, targets] = examples.side_targets[i];
    const at::Tensor& head = outputs[*graph.find_output(name)];
    const at::Tensor side =
        side_losses().at(name).loss(head, values_for(head, targets).reshape_as(head));
    metrics.add(name + "_loss", side.item<double>(), positions);
    loss = loss + (i < config.side_weights.size() ? config.side_weights[i] : 1) * side;
  }
  if (examples.depths > 0) metrics.add("label_depth", examples.depths, positions);
  metrics.add("loss", loss.item<double>(), positions);
  return loss;
}

}  // namespace hunch
