// Work on a GPU that is repeated at a few sizes. Launching a small network's kernels one by one
// takes longer than running them, so each size is recorded once, as a CUDA graph.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <functional>
#include <list>
#include <map>
#include <optional>
#include <vector>

#include "torch/cuda.h"
#include "torch/forward.h"

namespace hunch {

using TorchTensors = std::vector<at::Tensor>;

/// Keeps the recordings that were last used. On a CPU, it keeps their inputs in the same way and
/// runs the work again.
class Recordings {
 public:
  using Work = std::function<TorchTensors(const TorchTensors& inputs)>;

  /// If the work draws random numbers, it does so from `generator`.
  Recordings(at::Device device, size_t most, std::optional<at::Generator> generator = {});

  /// Runs `work` once. With the same `kind` and `sizes` it must launch the same kernels, and never
  /// wait for them. A thread runs a kind once before it records it, since cuBLAS and cuDNN set
  /// themselves up for each thread, which they cannot do in a recording. The results are good until
  /// the next call.
  TorchTensors run(int64_t kind, const Sizes& sizes, TorchTensors inputs, const Work& work);

  /// The same for work on a batch, which is shown the padded sizes alone.
  TorchTensors run(TorchInputs inputs, const std::function<TorchTensors(const TorchInputs&)>& work);

 private:
  struct Recording {
    int64_t kind;
    Sizes sizes;
    TorchTensors inputs;
    TorchTensors outputs = {};
    std::function<void()> replay = {};
  };

  size_t most_;
  std::optional<cuda::Recorder> recorder_;
  std::map<int64_t, uint64_t> last_tried_by_;  ///< The thread that last ran a kind unrecorded.
  std::list<Recording> recordings_;            ///< The one that was last used is first.
};

}  // namespace hunch
