// How a batch gets to a device, and how results get back.
#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <span>
#include <vector>

#include "graph/executor.h"

namespace hunch {

/// What a graph reads besides its parameters.
struct TorchInputs {
  Sizes sizes;
  Sizes padded;                     ///< Of the tensors.
  std::vector<at::Tensor> tensors;  ///< By node; undefined but for inputs and indices.
  at::Tensor real_moves;            ///< For each row of the moves, whether it is not padding.
};

/// For the CPU.
TorchInputs torch_inputs(const Graph& graph, const Batch& batch, at::ScalarType dtype);

/// The same in one small block, for a single copy to a device. Most of a batch is empty slots and
/// zeros, so it holds a bit for each element, and only the others' values, in 16 bits where the
/// vocabulary allows. It is padded in every type, so that few sizes need to be recorded.
class PackedInputs {
 public:
  /// The graph must outlive it. From `pinned` memory, a GPU copies while the host goes on.
  PackedInputs(const Graph& graph, const Batch& batch, at::ScalarType dtype, bool pinned = false);

  int64_t bytes() const { return block_.numel(); }

  /// Expands it on the device, without waiting. Inputs that the graph never reads are left out.
  TorchInputs unpack(at::Device device) const;

 private:
  /// Where the elements of one type are in the block, in bytes.
  struct Section {
    int64_t values = 0;
    int64_t values_size = 0;
    int64_t bits = 0;
    int64_t bits_size = 0;
  };

  /// Where a node's elements are, once its section has been expanded.
  struct Place {
    size_t node;
    size_t section;
    int64_t first;
    int64_t count;
  };

  const Graph& graph_;
  at::ScalarType dtype_;
  Sizes sizes_;
  Sizes padded_;
  at::Tensor block_;
  std::array<Section, 3> sections_;
  std::vector<Place> places_;
};

/// What a profile calls each time that fetch() waits for a device.
inline constexpr const char* kWaitName = "hunch::wait";

/// Brings fp32 tensors of one device to the host, in one copy and so with one wait.
Outputs fetch(std::span<const at::Tensor> tensors);

}  // namespace hunch
