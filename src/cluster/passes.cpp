#include "cluster/passes.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

#include "cluster/losses.h"
#include "runtime/tape.h"
#include "torch/forward.h"

namespace hunch {
namespace {

struct Subject {
  const Graph& graph;
  const TrainConfig& config;
  std::span<const at::Tensor> weights;
  const std::vector<bool>& frozen;
};

class TorchPasses : public Passes {
 public:
  explicit TorchPasses(Subject subject)
      : s_(subject), dtype_(s_.config.uses_bf16() ? at::kBFloat16 : at::kFloat) {}

  void reload(size_t) override {}

  void evaluate(const Examples& examples, Metrics& metrics) const override {
    use_one_torch_thread();
    total_loss(s_.graph, forward(s_.graph, s_.weights, examples.batch, {dtype_}), examples,
               s_.config, metrics);
  }

  void learn(const Examples& examples, uint64_t seed, std::span<float* const> gradients,
             Metrics& metrics) const override {
    use_one_torch_thread();
    // Each thread has leaves of its own over the shared memory.
    std::vector<at::Tensor> leaves;
    leaves.reserve(s_.weights.size());
    for (size_t i = 0; i < s_.weights.size(); ++i)
      leaves.push_back(s_.weights[i].detach().requires_grad_(!s_.frozen[i]));
    const auto outputs =
        forward(s_.graph, leaves, examples.batch, {dtype_, at::detail::createCPUGenerator(seed)});
    total_loss(s_.graph, outputs, examples, s_.config, metrics).backward();
    for (size_t i = 0; i < leaves.size(); ++i) {
      if (leaves[i].grad().defined())
        at::from_blob(gradients[i], leaves[i].sizes()).add_(leaves[i].grad());
    }
  }

 private:
  Subject s_;
  at::ScalarType dtype_;
};

class NativePasses : public Passes {
 public:
  explicit NativePasses(Subject subject)
      : s_(subject), plan_(s_.graph, s_.config.arithmetic(), s_.frozen) {
    for (size_t i = 0; i < s_.weights.size(); ++i) NativePasses::reload(i);
  }

  void reload(size_t parameter) override {
    plan_.load(parameter, s_.weights[parameter].const_data_ptr<float>());
  }

  void evaluate(const Examples& examples, Metrics& metrics) const override {
    total_loss(s_.graph, run(examples.batch, {}), examples, s_.config, metrics);
  }

  void learn(const Examples& examples, uint64_t seed, std::span<float* const> gradients,
             Metrics& metrics) const override {
    std::vector<at::Tensor> outputs = run(examples.batch, seed);
    for (const at::Tensor& output : outputs) output.requires_grad_(true);
    total_loss(s_.graph, outputs, examples, s_.config, metrics).backward();
    std::vector<const float*> d_outputs;
    for (at::Tensor& output : outputs) {
      output = output.grad().defined() ? output.grad().contiguous() : at::Tensor();
      d_outputs.push_back(output.defined() ? output.const_data_ptr<float>() : nullptr);
    }
    tape().backward(d_outputs, gradients);
  }

 private:
  static Tape& tape() {
    thread_local Tape own;
    return own;
  }

  /// The outputs are views of the tape.
  std::vector<at::Tensor> run(const Batch& batch, std::optional<uint64_t> seed) const {
    use_one_torch_thread();
    tape().forward(plan_, batch, seed);
    std::vector<at::Tensor> outputs;
    for (const Output& output : s_.graph.outputs()) {
      outputs.push_back(at::from_blob(const_cast<float*>(tape().output(outputs.size()).data()),
                                      resolve(s_.graph.shape(output.value), batch.sizes)));
    }
    return outputs;
  }

  Subject s_;
  TrainingPlan plan_;
};

}  // namespace

std::unique_ptr<Passes> make_passes(const Graph& graph, const TrainConfig& config,
                                    std::span<const at::Tensor> weights,
                                    const std::vector<bool>& frozen) {
  const Subject subject = {graph, config, weights, frozen};
  if (config.is_native()) return std::make_unique<NativePasses>(subject);
  return std::make_unique<TorchPasses>(subject);
}

}  // namespace hunch
