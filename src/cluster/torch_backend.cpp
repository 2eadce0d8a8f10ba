#include <ATen/ATen.h>
#include <c10/core/DeviceGuard.h>

#include <cmath>

#include "cluster/gradients.h"
#include "cluster/losses.h"
#include "torch/cuda.h"
#include "torch/forward.h"

namespace hunch {
namespace {

class DeviceGradients : public Gradients {
 public:
  explicit DeviceGradients(const Student& student)
      : s_(student),
        device_(s_.weights[0].device()),
        dtype_(s_.config.uses_fp16()   ? at::kHalf
               : s_.config.uses_bf16() ? at::kBFloat16
                                       : at::kFloat),
        all_(at::zeros({s_.graph.parameter_count()}, s_.weights[0].options())),
        generator_(at::globalContext().defaultGenerator(device_).clone()),
        scale_(dtype_ == at::kHalf ? kFirstScale : 1) {
    // Autograd adds to a gradient that is already there, so all of them land in one tensor.
    int64_t offset = 0;
    for (const at::Tensor& weight : s_.weights) {
      parts_.push_back(all_.narrow(0, offset, weight.numel()).view(weight.sizes()));
      offset += weight.numel();
      leaves_.push_back(weight.detach().requires_grad_(!s_.frozen[leaves_.size()]));
      leaves_.back().mutable_grad() = parts_.back();
    }
  }

  void stage(Examples& slice) const override {
    use_one_torch_thread();
    const c10::DeviceGuard guard(device_);
    TorchInputs inputs = torch_inputs(s_.graph, slice.batch, dtype_);
    for (at::Tensor& tensor : inputs.tensors) {
      if (device_.is_cuda() && tensor.defined()) tensor = tensor.pin_memory();
    }
    slice.staged = std::make_shared<const TorchInputs>(std::move(inputs));
  }

  /// In fp16, the loss is scaled up so that small gradients survive. A step that overflows is taken
  /// again at half the scale, so no examples are lost and a checkpoint need not hold the scale.
  double sum(std::span<const Examples> slices, int64_t step, Metrics& metrics) override {
    const c10::DeviceGuard guard(device_);
    for (;; scale_ /= 2) {
      all_.zero_();
      Metrics own;
      for (const Examples& slice : slices) {
        generator_.set_current_seed(s_.dropout_seed(step, slice));
        const double factor = scale_ / (dtype_ == at::kHalf ? s_.config.micro_batch : 1);
        (loss(leaves_, slice, generator_, own) * factor).backward();
      }
      metrics = s_.ranks.sum(own);
      reduce();
      if (dtype_ == at::kHalf) all_.mul_(s_.config.micro_batch / scale_);
      const auto norm = all_.norm().item<double>();
      if (dtype_ != at::kHalf) return norm;
      if (!std::isfinite(norm) && scale_ > kLeastScale && std::isfinite(metrics.means()["loss"]))
        continue;
      metrics.add("loss_scale", scale_, 1);
      if (step % kStepsToGrow == 0) scale_ *= 2;
      return norm;
    }
  }

  at::Tensor of(size_t parameter) const override { return parts_[parameter]; }

  Metrics evaluate(std::span<const at::Tensor> weights,
                   std::span<const Examples> slices) const override {
    const c10::DeviceGuard guard(device_);
    Metrics metrics;
    for (const Examples& slice : slices) loss(weights, slice, {}, metrics);
    return metrics;
  }

 private:
  static constexpr double kFirstScale = 65536;
  static constexpr double kLeastScale = 1.0 / 1024;
  static constexpr int kStepsToGrow = 1000;

  at::Tensor loss(std::span<const at::Tensor> weights, const Examples& slice,
                  const std::optional<at::Generator>& dropout, Metrics& metrics) const {
    const TorchInputs inputs =
        (slice.staged ? *slice.staged : torch_inputs(s_.graph, slice.batch, dtype_)).to(device_);
    return total_loss(s_.graph, forward(s_.graph, weights, inputs, {dtype_, dropout, true}), slice,
                      s_.config, metrics);
  }

  void reduce() {
    const Ranks& ranks = s_.ranks;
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

  Student s_;
  at::Device device_;
  at::ScalarType dtype_;
  at::Tensor all_;
  std::vector<at::Tensor> parts_;
  std::vector<at::Tensor> leaves_;
  at::Generator generator_;
  double scale_;
  cuda::Reducer reducer_;
};

}  // namespace

std::unique_ptr<Gradients> gradients_on_device(const Student& student) {
  return std::make_unique<DeviceGradients>(student);
}

}  // namespace hunch
