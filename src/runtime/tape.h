// Training without LibTorch's autograd: a forward pass that keeps what it computes, and a backward
// pass over the same steps.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "runtime/program.h"
#include "util/random.h"

namespace hunch {

/// A graph's steps for training, with its weights packed for both passes. Tapes share it.
class TrainingPlan {
 public:
  /// `frozen` has a flag for each parameter. Not in int8.
  TrainingPlan(const Graph& graph, Precision precision, const std::vector<bool>& frozen,
               const Kernels& kernels = default_kernels());
  TrainingPlan(const TrainingPlan&) = delete;

  /// Call it for every parameter, and again whenever its values change. They are not copied.
  /// Several threads may load different parameters at once.
  void load(size_t parameter, const float* values);

  /// The floats that the steps write for a batch, in fp32. A tape keeps most of them.
  static size_t memory_for(const Graph& graph, const Sizes& sizes);

 private:
  friend class Tape;

  /// A parameter as the matrix of a Linear.
  struct Packing {
    size_t parameter;
    Precision precision;
    AlignedFloats forward;
    AlignedFloats backward;
  };

  const Graph& graph_;
  const Kernels& kernels_;
  Program program_;
  std::vector<std::optional<size_t>> lent_;  ///< From lend_buffers().
  std::vector<Slot> constants_;
  std::deque<Packing> packings_;
  std::vector<const float*> backward_weights_;  ///< By step.
  std::vector<bool> learns_;                    ///< By Value: whether its gradient is of any use.
};

/// One thread's memory for both passes. What depends on the weights alone, such as an attention's
/// bias, is computed by start() and differentiated by finish(). Any number of batches go between.
class Tape {
 public:
  /// `plan` must last, with the same weights, for as long as the tape is used.
  void start(const TrainingPlan& plan);

  /// Dropout is on if there is a seed. `batch` must last until backward() is done.
  void forward(const Batch& batch, std::optional<uint64_t> dropout_seed = {});

  std::span<const float> output(size_t index) const;

  /// Takes the gradient by each output, or null for none. Adds to the gradient by each parameter.
  void backward(std::span<const float* const> d_outputs, std::span<float* const> d_parameters);

  /// Adds the rest of the gradients of all batches since start().
  void finish(std::span<float* const> d_parameters);

 private:
  class Pass;

  /// Either those that are constant or the others. What is kept of them goes into `memory`.
  void run_steps(bool constant, AlignedFloats& memory, Random* dropout);

  const TrainingPlan* plan_ = nullptr;
  Sizes sizes_;
  AlignedFloats memory_;
  AlignedFloats constant_memory_;
  std::vector<AlignedFloats> constant_sums_;  ///< By Value: the gradients by those constants.
  AlignedFloats scratch_;
  std::vector<Slot> values_;
  std::deque<AlignedFloats> buffers_;  ///< For results that are not kept, and then for gradients.
};

}  // namespace hunch
