#include "torch/device_executor.h"

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include <bit>
#include <mutex>

#include "torch/device.h"
#include "torch/forward.h"
#include "torch/recordings.h"

namespace hunch {
namespace {

/// Two sizes to each doubling, so that at most a third is padding.
int64_t bucket(int64_t size, int64_t least) {
  const auto unit = std::max(least, static_cast<int64_t>(std::bit_floor<uint64_t>(size) / 2));
  return (size + unit - 1) / unit * unit;
}

class DeviceExecutor : public Executor {
 public:
  DeviceExecutor(Graph graph, const Tensors& weights, at::Device device, at::ScalarType dtype)
      : graph_(std::move(graph)),
        device_(device),
        parameters_(play_parameters(graph_, weights, dtype, device)),
        options_{.dtype = dtype, .fused_attention = true},
        recordings_(device, kMostRecordings) {
    for (const InputSpec& input : graph_.inputs()) {
      for (const Dim dim : input.shape) sequences_ = sequences_ || dim.axis == Axis::Sequence;
    }
  }

  const Graph& graph() const override { return graph_; }

  void run(const Batch& batch, Outputs& outputs) const override {
    use_one_torch_thread();
    const std::scoped_lock lock(mutex_);
    const c10::InferenceMode inference;
    minding_memory("ask about fewer positions at a time", [&] {
      std::vector<at::Tensor> results =
          sequences_ ? forward(graph_, parameters_, batch, options_) : replay(batch);
      for (size_t i = 0; i < results.size(); ++i) {
        const Shape shape = graph_.shape(graph_.outputs()[i].value);
        results[i] = without_padding(results[i], shape, batch.sizes);
      }
      outputs = fetch(results);
    });
  }

 private:
  /// With at least one more position, which owns the moves that are added.
  Batch padded(Batch batch) const {
    constexpr int64_t kLeastMoves = 64;
    constexpr int64_t kLeastPieces = 32;
    batch.sizes.batch = bucket(batch.sizes.batch, 1) + 1;
    batch.sizes.moves = bucket(batch.sizes.moves, kLeastMoves);
    batch.sizes.pieces = bucket(batch.sizes.pieces, kLeastPieces);
    for (size_t i = 0; i < batch.columns.size(); ++i) {
      const InputSpec& input = graph_.inputs()[i];
      const int64_t count = element_count(input.shape, batch.sizes);
      const auto filler =
          static_cast<int32_t>(input.name == "move_owner" ? batch.sizes.batch - 1 : 0);
      input.integer ? batch.columns[i].ints.resize(count, filler)
                    : batch.columns[i].floats.resize(count);
    }
    return batch;
  }

  TorchTensors replay(const Batch& batch) const {
    const PackedInputs packed(graph_, padded(batch), options_.dtype, device_.is_cuda());
    return recordings_.run(packed.unpack(device_), [&](const TorchInputs& inputs) {
      return forward(graph_, parameters_, inputs, options_);
    });
  }

  Graph graph_;
  at::Device device_;
  std::vector<at::Tensor> parameters_;
  ForwardOptions options_;
  bool sequences_ = false;
  mutable std::mutex mutex_;
  mutable Recordings recordings_;
};

}  // namespace

std::function<std::unique_ptr<Executor>(Graph, const Tensors&)> executors_on(
    std::string_view device, std::optional<Precision> precision) {
  const at::Device found = find_device(device);
  if (precision == Precision::Int8) fail("int8 runs only with --device cpu");
  if (precision == Precision::Bf16 && !supports_bf16(found)) fail("this GPU has no bf16");
  const at::ScalarType dtype = !precision                     ? at::kHalf
                               : precision == Precision::Bf16 ? at::kBFloat16
                                                              : at::kFloat;
  return [found, dtype](Graph graph, const Tensors& weights) {
    return minding_memory("this model is too large for it", [&] {
      return std::make_unique<DeviceExecutor>(std::move(graph), weights, found, dtype);
    });
  };
}

}  // namespace hunch
