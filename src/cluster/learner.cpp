#include "train/learning/learner.h"

#include <ATen/ATen.h>

#include <cmath>

#include "cluster/gradients.h"
#include "cluster/torch_optimizer.h"
#include "model/model.h"
#include "torch/device.h"
#include "torch/forward.h"
#include "train/learning/optimizer.h"
#include "train/start.h"

namespace hunch {

class Learner::Impl {
 public:
  Impl(const Graph& graph, const TrainConfig& config, const Tensors& weights, ThreadPool& pool,
       RateFactors factors, const Ranks& ranks)
      : graph_(graph),
        config_(config),
        pool_(pool),
        factors_(std::move(factors)),
        ranks_(ranks),
        optimizer_(config.hidden_optimizer()),
        arithmetic_(config.arithmetic()),
        native_(config.is_native()),
        frozen_(frozen_parameters(config, graph)) {
    use_one_torch_thread();
    weights_ = torch_parameters(graph, weights, find_device(config.device, ranks.local_rank));
    for (size_t i = 0; i < weights_.size(); ++i) {
      const bool muon = optimizer_ != Optimizer::AdamW && graph.parameters()[i].hidden_matrix;
      averages_.push_back(weights_[i].clone());
      means_.push_back(at::zeros_like(weights_[i]));
      variances_.push_back(muon ? at::Tensor() : at::zeros_like(weights_[i]));
    }
    const Student student = {graph_, config_, weights_, frozen_, ranks_};
    gradients_ =
        config.on_device() ? gradients_on_device(student) : gradients_on_threads(student, pool);
  }

  Gradients& gradients() const { return *gradients_; }

  /// After the weights were changed from outside.
  void reload() const {
    for (size_t i = 0; i < weights_.size(); ++i) gradients_->reload(i);
  }

  Metrics train(std::span<const Examples> batches, int64_t step, double rate_factor) {
    Metrics metrics;
    const double length = gradients_->sum(batches, step, metrics);
    if (!std::isfinite(metrics.means()["loss"])) throw Diverged("the loss is NaN or infinite");

    const double positions = metrics.totals().at("loss").count;
    const double norm = length / positions;
    if (!std::isfinite(norm)) throw Diverged("the gradient is NaN or infinite");
    metrics.add("gradient_norm", norm, 1);

    const double clipping = config_.clip > 0 && norm > config_.clip ? config_.clip / norm : 1;
    pool_.for_each(weights_.size(), [&](size_t i) {
      if (!frozen_[i]) update(i, clipping / positions, step, rate_factor);
    });
    return metrics;
  }

  Metrics evaluate(std::span<const Examples> batches) const {
    return ranks_.sum(gradients_->evaluate(averages_, batches));
  }

  Tensors averaged_weights() const {
    Tensors tensors;
    for (size_t i = 0; i < averages_.size(); ++i)
      tensors[graph_.parameters()[i].name] = finite_copy(averages_[i]);
    return tensors;
  }

  /// Calls visit(parameter, tensor) for each tensor of the state, under its name in a checkpoint.
  void for_each_state(auto&& visit) const {
    for (const auto& [prefix, tensors] : {std::pair{"weight/", &weights_},
                                          {"average/", &averages_},
                                          {"mean/", &means_},
                                          {"variance/", &variances_}}) {
      for (size_t i = 0; i < tensors->size(); ++i) {
        const Parameter& parameter = graph_.parameters()[i];
        if ((*tensors)[i].defined())
          visit(Parameter{prefix + parameter.name, parameter.shape}, (*tensors)[i]);
      }
    }
  }

  static Tensor finite_copy(const at::Tensor& tensor) {
    if (!tensor.isfinite().all().item<bool>()) throw Diverged("a weight is NaN or infinite");
    return from_torch(tensor);
  }

 private:
  void update(size_t i, double gradient_scale, int64_t step, double rate_factor) const {
    const Parameter& parameter = graph_.parameters()[i];
    const bool adam = variances_[i].defined();
    const double rate = rate_factor *
                        (parameter.name.starts_with("blocks.") ? factors_.blocks : 1) *
                        (adam && !factors_.adam.empty() ? factors_.adam[i] : 1) *
                        (adam ? config_.adam_lr : config_.muon_lr);
    const double decay = parameter.hidden_matrix ? config_.weight_decay : 0;
    const double following = ema_rate(config_.ema, step);
    const bool evenly = optimizer_ == Optimizer::Aurora;
    if (native_) {
      const auto data = [](const at::Tensor& tensor) { return tensor.mutable_data_ptr<float>(); };
      const Update update = {{data(weights_[i]), static_cast<size_t>(weights_[i].numel())},
                             data(gradients_->of(i)),
                             data(means_[i]),
                             data(averages_[i]),
                             static_cast<float>(gradient_scale),
                             static_cast<float>(rate),
                             static_cast<float>(decay),
                             static_cast<float>(following)};
      if (adam) native_adamw_update(update, data(variances_[i]), step, config_.adam_beta2);
      if (!adam) native_muon_update(update, weights_[i].size(0), arithmetic_, evenly);
    } else {
      use_one_torch_thread();
      const at::Tensor gradient = gradients_->of(i).mul_(gradient_scale);
      const auto dtype = arithmetic_ == Precision::Bf16 ? at::kBFloat16 : at::kFloat;
      if (adam)
        adamw_update(weights_[i], gradient, means_[i], variances_[i], rate, decay, step,
                     config_.adam_beta2);
      if (!adam)
        muon_update(weights_[i], gradient, means_[i], rate, decay, dtype,
                    evenly ? orthogonalize_evenly : orthogonalize);
      averages_[i].lerp_(weights_[i], following);
    }
    gradients_->reload(i);
  }

  const Graph& graph_;
  const TrainConfig& config_;
  ThreadPool& pool_;
  RateFactors factors_;
  Ranks ranks_;
  Optimizer optimizer_;
  Precision arithmetic_;
  bool native_;
  std::vector<bool> frozen_;
  std::vector<at::Tensor> weights_;
  std::vector<at::Tensor> averages_;
  std::vector<at::Tensor> means_;  ///< Of the gradient: Muon's momentum or AdamW's first moment.
  /// Undefined for the parameters that Muon or Aurora updates.
  std::vector<at::Tensor> variances_;
  std::unique_ptr<Gradients> gradients_;
};

Learner::Learner(const Graph& graph, const TrainConfig& config, const Tensors& weights,
                 ThreadPool& pool, const RateFactors& factors, const Ranks& ranks)
    : impl_(minding_memory(
          "the weights and the optimiser's state alone do not fit",
          [&] { return std::make_unique<Impl>(graph, config, weights, pool, factors, ranks); })),
      advice_(fmt::format("lower train.micro_batch, as with --set train.micro_batch={}, which does "
                          "not change the result",
                          std::max(1, config.micro_batch / 2))) {}

Learner::~Learner() = default;

Metrics Learner::train(std::span<const Examples> batches, int64_t step, double rate_factor) {
  return minding_memory(advice_, [&] { return impl_->train(batches, step, rate_factor); });
}

void Learner::stage(std::span<Examples> batches) const {
  for (Examples& slice : batches) impl_->gradients().stage(slice);
}

Metrics Learner::evaluate(std::span<const Examples> batches) const {
  return minding_memory(advice_, [&] { return impl_->evaluate(batches); });
}

Tensors Learner::averaged_weights() const { return impl_->averaged_weights(); }

Tensors Learner::state() const {
  Tensors tensors;
  impl_->for_each_state([&](const Parameter& parameter, const at::Tensor& tensor) {
    tensors[parameter.name] = Impl::finite_copy(tensor);
  });
  return tensors;
}

void Learner::restore(const Tensors& state) {
  impl_->for_each_state([&](const Parameter& parameter, const at::Tensor& tensor) {
    tensor.copy_(to_torch(weight_for(state, parameter)));
  });
  impl_->reload();
}

}  // namespace hunch
