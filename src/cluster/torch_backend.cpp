#include "cluster/torch_backend.h"

#include <ATen/ATen.h>
#include <c10/core/DeviceGuard.h>

#include <cmath>
#include <map>

#include "cluster/torch_optimizer.h"
#include "torch/cuda.h"
#include "torch/device.h"
#include "torch/forward.h"
#include "torch/recordings.h"
#include "train/learning/slice_metrics.h"

namespace hunch {
namespace {

class TorchBackend : public Backend {
 public:
  TorchBackend(const BackendSetup& setup, const Tensors& weights)
      : setup_(setup),
        graph_(setup.objective.graph),
        measured_(measured_outputs(graph_)),
        device_(find_device(setup.config.device, setup.ranks.local_rank)),
        dtype_(setup.config.uses_fp16()   ? at::kHalf
               : setup.config.uses_bf16() ? at::kBFloat16
                                          : at::kFloat),
        all_(at::zeros({graph_.parameter_count()}, at::device(device_))),
        generator_(at::globalContext().defaultGenerator(device_).clone()),
        passes_(device_, kMostPasses, generator_),
        directions_(device_, graph_.parameters().size()),
        factor_(at::ones({}, at::device(device_))),
        scale_(dtype_ == at::kHalf ? kFirstScale : 1),
        advice_(fmt::format("lower train.micro_batch, as with --set train.micro_batch={}, which "
                            "does not change the result",
                            std::max(1, setup.config.micro_batch / 2))) {
    int64_t offset = 0;
    for (const at::Tensor& weight : torch_parameters(graph_, weights, device_)) {
      const size_t i = leaves_.size();
      const bool adam = setup.optimizer_of(i) == Optimizer::AdamW;
      kept_.push_back({weight, weight.clone(), at::zeros_like(weight),
                       adam ? at::zeros_like(weight) : at::Tensor()});
      // Autograd adds to a gradient that is already there, so all of them land in one tensor.
      gradients_.push_back(all_.narrow(0, offset, weight.numel()).view(weight.sizes()));
      offset += weight.numel();
      leaves_.push_back(weight.detach().requires_grad_(!setup.frozen[i]));
      leaves_.back().mutable_grad() = gradients_.back();
    }
  }

  void stage(Examples& slice) const override {
    use_one_torch_thread();
    const c10::DeviceGuard guard(device_);
    slice.staged = pack(slice);
    slice.batch.columns = {};
  }

  double sum_gradients(std::span<const Examples> slices, int64_t step, Metrics& metrics) override {
    return minding_memory(advice_, [&] { return sum_at_a_safe_scale(slices, step, metrics); });
  }

  void update(const Change& change) override {
    use_one_torch_thread();
    const c10::DeviceGuard guard(device_);
    std::map<std::tuple<Optimizer, Rates, std::vector<int64_t>>, UpdateGroup> groups;
    std::vector<at::Tensor> weights;
    std::vector<at::Tensor> averages;
    for (size_t i = 0; i < kept_.size(); ++i) {
      const std::optional<Rates>& rates = change.rates[i];
      if (!rates) continue;
      const at::Tensor& weight = weights.emplace_back(tensor(Kept::Weight, i));
      averages.push_back(tensor(Kept::Average, i));
      const Optimizer optimizer = setup_.optimizer_of(i);
      const bool any_shape = optimizer == Optimizer::AdamW;
      UpdateGroup& group =
          groups[{optimizer, *rates, any_shape ? std::vector<int64_t>() : weight.sizes().vec()}];
      if (group.weights.empty()) group.first_parameter = static_cast<int64_t>(i);
      group.weights.push_back(weight);
      group.gradients.push_back(gradients_[i]);
      group.means.push_back(tensor(Kept::Mean, i));
      group.variances.push_back(tensor(Kept::Variance, i));
    }
    all_.mul_(change.gradient_scale);
    minding_memory(advice_, [&] {
      for (const auto& [key, group] : groups)
        update_group(group, std::get<Optimizer>(key), std::get<Rates>(key), change.step);
    });
    if (!weights.empty()) at::_foreach_lerp_(averages, weights, change.average_rate);
  }

  Metrics evaluate(std::span<const Examples> slices) const override {
    const c10::DeviceGuard guard(device_);
    std::vector<at::Tensor> averages;
    averages.reserve(kept_.size());
    for (size_t i = 0; i < kept_.size(); ++i) averages.push_back(tensor(Kept::Average, i));
    return minding_memory(advice_, [&] {
      std::vector<at::Tensor> results;
      for (const Examples& slice : slices) {
        keep(measured_of(forward(graph_, averages, unpack(slice), {dtype_, {}, true})), slice,
             results);
      }
      return metrics_of(slices, fetch(results));
    });
  }

  Tensor read(Kept kept, size_t i) const override { return from_torch(tensor(kept, i)); }

  void write(Kept kept, size_t i, const Tensor& given) override {
    tensor(kept, i).copy_(to_torch(given));
  }

 private:
  static constexpr size_t kMostPasses = 64;
  static constexpr double kFirstScale = 65536;
  static constexpr double kLeastScale = 1.0 / 1024;
  static constexpr int kStepsToGrow = 1000;

  const at::Tensor& tensor(Kept kept, size_t i) const {
    return kept_[i][static_cast<size_t>(kept)];
  }

  /// In fp16, the loss is scaled up so that small gradients survive. A step that overflows is taken
  /// again at half the scale, so no examples are lost and a checkpoint need not hold the scale.
  double sum_at_a_safe_scale(std::span<const Examples> slices, int64_t step, Metrics& metrics) {
    const c10::DeviceGuard guard(device_);
    for (;; scale_ /= 2) {
      all_.zero_();
      if (dtype_ == at::kHalf) factor_.fill_(scale_ / setup_.config.micro_batch);
      std::vector<at::Tensor> results;
      for (const Examples& slice : slices) {
        generator_.set_current_seed(setup_.dropout_seed(step, slice));
        keep(add_gradients(slice), slice, results);
      }
      reduce();
      if (dtype_ == at::kHalf) all_.mul_(setup_.config.micro_batch / scale_);
      results.push_back(all_.norm());
      // This is the one time in a step that the host waits for the device.
      const Outputs fetched = fetch(results);
      metrics = setup_.ranks.sum(metrics_of(slices, fetched));
      const double norm = fetched.back()[0];
      if (dtype_ != at::kHalf) return norm;
      if (!std::isfinite(norm) && scale_ > kLeastScale && std::isfinite(metrics.means()["loss"]))
        continue;
      metrics.add("loss_scale", scale_, 1);
      if (step % kStepsToGrow == 0) scale_ *= 2;
      return norm;
    }
  }

  std::shared_ptr<const PackedInputs> pack(const Examples& slice) const {
    return std::make_shared<const PackedInputs>(graph_, slice.batch, dtype_, device_.is_cuda());
  }

  TorchInputs unpack(const Examples& slice) const {
    return (slice.staged ? slice.staged : pack(slice))->unpack(device_);
  }

  /// Returns the outputs that the metrics need.
  TorchTensors add_gradients(const Examples& slice) {
    return passes_.run(unpack(slice), [&](const TorchInputs& inputs) {
      const TorchTensors outputs = forward(graph_, leaves_, inputs, {dtype_, generator_, true});
      (outputs[*graph_.find_output(kLossOutput)] * factor_).backward();
      return measured_of(outputs);
    });
  }

  TorchTensors measured_of(const TorchTensors& outputs) const {
    TorchTensors measured;
    for (const size_t output : measured_) measured.push_back(outputs[output].detach());
    return measured;
  }

  /// Appends copies, since a recording writes over its outputs.
  void keep(const TorchTensors& measured, const Examples& slice, TorchTensors& results) const {
    for (size_t i = 0; i < measured.size(); ++i) {
      const Shape shape = graph_.shape(graph_.outputs()[measured_[i]].value);
      results.push_back(without_padding(measured[i], shape, slice.batch.sizes).clone());
    }
  }

  Metrics metrics_of(std::span<const Examples> slices, const Outputs& results) const {
    Metrics metrics;
    for (size_t i = 0; i < slices.size(); ++i) {
      const auto read_output = [&](size_t output) {
        const size_t place = std::ranges::find(measured_, output) - measured_.begin();
        return std::span(results.at(i * measured_.size() + place));
      };
      add_slice_metrics(setup_.objective, slices[i], read_output, metrics);
    }
    return metrics;
  }

  void update_group(const UpdateGroup& group, Optimizer optimizer, Rates rates, int64_t step) {
    if (optimizer == Optimizer::AdamW) {
      adamw_update(group, rates.learning, rates.weight_decay, step, setup_.config.adam_beta2);
      return;
    }
    const auto work = [&](const TorchTensors&) {
      return TorchTensors{
          muon_directions(group, dtype_ == at::kBFloat16 ? dtype_ : at::kFloat,
                          optimizer == Optimizer::Aurora ? orthogonalize_evenly : orthogonalize)};
    };
    const TorchTensors directions =
        directions_.run(group.first_parameter, {.batch = std::ssize(group.weights)}, {}, work);
    muon_update(group, directions[0], rates.learning, rates.weight_decay);
  }

  void reduce() {
    const Ranks& ranks = setup_.ranks;
    if (ranks.size == 1) return;
    if (device_.is_cpu()) {
      ranks.sum({all_.mutable_data_ptr<float>(), static_cast<size_t>(all_.numel())});
      return;
    }
    // Not before the first step, since the ranks start up one after the other.
    if (!reducer_) {
      reducer_ = cuda::connect(device_, ranks.rank, ranks.size,
                               [&](std::string_view own) { return ranks.gather(own)[0]; });
    }
    reducer_(all_.split(8 * Ranks::kBucket));
  }

  BackendSetup setup_;
  const Graph& graph_;
  std::vector<size_t> measured_;
  at::Device device_;
  at::ScalarType dtype_;
  at::Tensor all_;  ///< The gradients, end to end.
  std::vector<at::Tensor> gradients_;
  std::vector<at::Tensor> leaves_;
  std::vector<std::array<at::Tensor, kKeptNames.size()>> kept_;
  at::Generator generator_;
  Recordings passes_;      ///< Of a slice, forwards and backwards.
  Recordings directions_;  ///< Of a group that Muon or Aurora updates.
  at::Tensor factor_;      ///< Of the loss.
  double scale_;
  std::string advice_;  ///< For when the GPU's memory runs out.
  cuda::Reducer reducer_;
};

}  // namespace

std::unique_ptr<Backend> make_torch_backend(const BackendSetup& setup, const Tensors& weights) {
  use_one_torch_thread();
  return minding_memory("the weights and the optimiser's state alone do not fit",
                        [&] { return std::make_unique<TorchBackend>(setup, weights); });
}

}  // namespace hunch
