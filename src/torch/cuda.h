// All that needs CUDA's own headers. In a build without them there are no GPUs, and nothing else
// here may be called.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <functional>
#include <memory>
#include <optional>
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
  /// Each replay draws its random numbers from `generator` as that then stands.
  Recorder(at::Device device, std::optional<at::Generator> generator);

  /// Records the kernels that `work` launches, without running them. The result runs them, always
  /// on the same memory.
  std::function<void()> record(const std::function<void()>& work) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// The threads of a kernel come in blocks of this many.
inline constexpr int kBlock = 256;

/// Runs a kernel on the current stream. `arguments` point to the values of its parameters.
using Kernel = std::function<void(int64_t threads, std::span<void*> arguments)>;

/// The kernel `name` of a source in CUDA C++. NVRTC, which comes with LibTorch, compiles it for the
/// device the first time, so building Hunch needs no CUDA compiler.
Kernel kernel(at::Device device, const std::string& source, const char* name);

/// Replaces each bucket by its sum over the ranks.
using Reducer = std::function<void(std::span<const at::Tensor> buckets)>;

/// NCCL between one GPU of each rank. `from_first` gives every rank the bytes of the first.
Reducer connect(at::Device device, int rank, int size,
                const std::function<std::string(std::string_view)>& from_first);

}  // namespace hunch::cuda
