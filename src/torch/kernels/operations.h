// Operations for which a GPU has kernels of Hunch's own, since LibTorch's are slow on many narrow
// rows. Each takes a tensor on any device, and adds its parameters' gradients up in fp32.
#pragma once

#include <ATen/core/Tensor.h>

#include "graph/graph.h"

namespace hunch {

/// For each row of `slots` [sums, slots], the sum of the rows of `table` [rows, width] that it
/// names. A negative slot is empty. The result is in `dtype`.
at::Tensor sum_rows(const at::Tensor& table, const at::Tensor& slots, at::ScalarType dtype);

/// Over the last axis. `gain` and `bias` may be undefined.
at::Tensor norm_rows(const at::Tensor& x, NormKind kind, float epsilon, const at::Tensor& gain,
                     const at::Tensor& bias);

/// A linear layer in `dtype`. `bias` may be undefined.
at::Tensor linear_rows(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias,
                       at::ScalarType dtype);

}  // namespace hunch
