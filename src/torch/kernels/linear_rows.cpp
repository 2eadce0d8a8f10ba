// The products are cuBLAS's. Only the bias's gradient, a sum down the columns, is Hunch's.
#include <ATen/ATen.h>

#include <algorithm>

#include "torch/kernels/operations.h"
#include "torch/kernels/row_kernel.h"

namespace hunch {
namespace {

/// A block has kAcross parts of every row in one of `bands`, whose rows are interleaved.
constexpr const char* kColumnSource = R"cuda(
constexpr int kAcross = 16, kDown = kBlock / kAcross;

extern "C" __global__ void sum_columns(float* totals, const Lanes* __restrict__ xs, int64_t rows,
                                       int64_t bands) {
  __shared__ float of_threads[kDown][kAcross * kLanes];
  const int first = blockIdx.x / bands * kAcross;
  const int across = threadIdx.x % kAcross, down = threadIdx.x / kAcross;
  float sum[kLanes] = {};
  if (first + across < kParts) {
#pragma unroll 8
    for (int64_t row = blockIdx.x % bands * kDown + down; row < rows; row += bands * kDown) {
      const Lanes x = xs[row * kParts + first + across];
      for (int i = 0; i < kLanes; ++i) sum[i] += x.at[i].get();
    }
  }
  for (int i = 0; i < kLanes; ++i) of_threads[down][across * kLanes + i] = sum[i];
  __syncthreads();
  const int column = first * kLanes + threadIdx.x;
  if (threadIdx.x >= kAcross * kLanes || column >= kParts * kLanes) return;
  float total = 0;
  for (int i = 0; i < kDown; ++i) total += of_threads[i][threadIdx.x];
  atomicAdd(totals + column, total);
}
)cuda";

at::Tensor sum_columns(const at::Tensor& x) {
  constexpr int64_t kAcross = 16;
  constexpr int64_t kBlocks = 1024;
  constexpr int64_t kLeastRowsOfBand = 128;
  const RowKernel kernel(x);
  const int64_t rows = x.numel() / x.size(-1);
  const int64_t strips = (kernel.parts() + kAcross - 1) / kAcross;
  const int64_t bands = std::max<int64_t>(1, std::min(kBlocks / strips, rows / kLeastRowsOfBand));
  at::Tensor totals = at::zeros({x.size(-1)}, x.options().dtype(at::kFloat));
  kernel.launch(kColumnSource, "sum_columns", strips * bands * cuda::kBlock, totals,
                kernel.readable(x), rows, bands);
  return totals;
}

/// Passes on a result that already holds the bias.
struct BiasOnGpu : torch::autograd::Function<BiasOnGpu> {
  static at::Tensor forward(AutogradContext*, const at::Tensor& y, const at::Tensor&) { return y; }

  static variable_list backward(AutogradContext*, const variable_list& gradients) {
    return {gradients[0], sum_columns(gradients[0])};
  }
};

}  // namespace

at::Tensor linear_rows(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias,
                       at::ScalarType dtype) {
  const auto with = [&](const at::Tensor& offset) {
    return at::linear(x.to(dtype), weight.to(dtype), offset.defined() ? offset.to(dtype) : offset);
  };
  if (x.is_cpu() || !bias.defined() || !bias.requires_grad()) return with(bias);
  return BiasOnGpu::apply(with(bias.detach()), bias);
}

}  // namespace hunch
