#pragma once

#include <ATen/core/Tensor.h>

namespace hunch {

/// For each row of `slots` [sums, slots], the sum of the rows of `table` [rows, width] that it
/// names. A negative slot is empty. The result is in `dtype`. A GPU has kernels of Hunch's own for
/// it, which add the gradient up in fp32.
at::Tensor sum_rows(const at::Tensor& table, const at::Tensor& slots, at::ScalarType dtype);

}  // namespace hunch
