// All that needs CUDA's own headers. In a build without them there are no GPUs, and nothing else
// here may be called.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace hunch::cuda {

bool built_in();
int device_count();
bool has_bf16(at::Device device);

/// Makes CUDA graphs that share one pool of memory, so only the results of the last one that ran
/// are good. If they are gone before it is, the memory goes back to the driver.
class Recorder {
 public:
  explicit Recorder(at::Device device);

  /// Records the kernels that `work` starts, after running it to warm up. The result starts them
  /// again, on the same memory.
  std::function<void()> record(const std::function<void()>& work) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// Replaces each bucket by its sum over the ranks.
using Reducer = std::function<void(std::span<const at::Tensor> buckets)>;

/// NCCL between one GPU of each rank. `from_first` gives every rank the bytes of the first.
Reducer connect(at::Device device, int rank, int size,
                const std::function<std::string(std::string_view)>& from_first);

}  // namespace hunch::cuda
