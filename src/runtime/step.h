#pragma once

#include <optional>
#include <span>

#include "model/graph.h"
#include "runtime/aligned.h"
#include "runtime/kernels/kernels.h"

namespace hunch {

/// One kernel call: a node of the graph, with whatever was fused into it.
struct Step {
  Value node;
  Value result;  ///< The last of the fused nodes.
  /// What the step reads when it runs. For a Linear: its input, then any row scales, then any
  /// addend.
  std::vector<Value> operands;

  // For a Linear.
  AlignedFloats packed_weight = {};
  AlignedFloats bias = {};
  Activation activation = Activation::None;
  bool scaled = false;
  bool adds = false;

  /// For a Norm whose gain, bias and centring went into the weights that follow it.
  bool scales_only = false;
};

/// Where a value lies during a run.
struct Slot {
  const float* floats = nullptr;
  const int32_t* ints = nullptr;
};

/// The floats that a step writes, and those it needs besides.
size_t result_size(const Graph& graph, const Step& step, const Sizes& sizes);
size_t scratch_size(const Graph& graph, const Step& step, const Sizes& sizes);

/// `values` is indexed by Value. `out` overlaps none of them.
void run_step(const Graph& graph, const Step& step, const Kernels& kernels, const Sizes& sizes,
              std::span<const Slot> values, float* out, float* scratch);

}  // namespace hunch
