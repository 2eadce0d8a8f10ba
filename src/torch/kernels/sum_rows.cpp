// Messages between squares, pieces and moves are sums over lists that are mostly empty. LibTorch's
// backward pass on a GPU sorts every slot, empty or not.
#include "torch/kernels/sum_rows.h"

#include <ATen/ATen.h>
#include <fmt/format.h>

#include "torch/kernels/row_kernel.h"

namespace hunch {
namespace {

/// A thread has one part of one sum.
constexpr std::string_view kSumSource = R"cuda(
extern "C" __global__ void sum_rows(Lanes* __restrict__ sums, const Lanes* __restrict__ table,
                                    const int64_t* __restrict__ slots, int64_t threads) {
  const int64_t thread = thread_number();
  if (thread >= threads) return;
  slots += thread / kParts * kSlots;
  float sum[kLanes] = {};
#pragma unroll 4
  for (int slot = 0; slot < kSlots; ++slot) {
    if (slots[slot] < 0) continue;
    const Lanes row = table[slots[slot] * kParts + thread % kParts];
    for (int i = 0; i < kLanes; ++i) sum[i] += row.at[i].get();
  }
  Lanes result;
  for (int i = 0; i < kLanes; ++i) result.at[i].set(sum[i]);
  sums[thread] = result;
}

extern "C" __global__ void spread_rows(float* __restrict__ table, const Lanes* __restrict__ sums,
                                       const int64_t* __restrict__ slots, int64_t threads) {
  const int64_t thread = thread_number();
  if (thread >= threads) return;
  slots += thread / kParts * kSlots;
  const Lanes given = sums[thread];
  float x[kLanes];
  bool any = false;
  for (int i = 0; i < kLanes; ++i) any |= (x[i] = given.at[i].get()) != 0;
  // The rows that pad a list have no gradient, and would all queue up for row 0.
  if (!any) return;
#pragma unroll 4
  for (int slot = 0; slot < kSlots; ++slot) {
    if (slots[slot] < 0) continue;
    float* row = table + (slots[slot] * kParts + thread % kParts) * kLanes;
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 12
    if constexpr (kLanes == 4) {
      asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(row), "f"(x[0]),
                   "f"(x[1 % kLanes]), "f"(x[2 % kLanes]), "f"(x[3 % kLanes]));
    } else
#endif
    {
      for (int i = 0; i < kLanes; ++i) atomicAdd(row + i, x[i]);
    }
  }
}
)cuda";

/// Both kernels write `target`, and read `source`, whose numbers are of the sums' type.
void launch_on_slots(const char* name, const at::Tensor& target, const at::Tensor& source,
                     const at::Tensor& slots) {
  const RowKernel kernel(source);
  const int64_t threads = slots.size(0) * kernel.parts();
  kernel.launch(fmt::format("constexpr int kSlots = {};{}", slots.size(1), kSumSource), name,
                threads, target, kernel.readable(source), slots, threads);
}

struct SumRowsOnGpu : torch::autograd::Function<SumRowsOnGpu> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& table,
                            const at::Tensor& slots, at::ScalarType dtype) {
    context->save_for_backward({slots});
    context->saved_data["rows"] = table.size(0);
    at::Tensor sums = at::empty({slots.size(0), table.size(1)}, table.options().dtype(dtype));
    launch_on_slots("sum_rows", sums, table.to(dtype), slots);
    return sums;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const at::Tensor& sums = gradients[0];
    const at::Tensor table = at::zeros({context->saved_data["rows"].toInt(), sums.size(1)},
                                       sums.options().dtype(at::kFloat));
    launch_on_slots("spread_rows", table, sums, context->get_saved_variables()[0]);
    return {table, {}, {}};
  }
};

}  // namespace

at::Tensor sum_rows(const at::Tensor& table, const at::Tensor& slots, at::ScalarType dtype) {
  if (table.is_cuda()) return SumRowsOnGpu::apply(table, slots.contiguous(), dtype);
  // An empty slot names a row of zeros, which the backward pass skips.
  constexpr int64_t kSum = 0;
  constexpr int64_t kPadding = 0;
  const at::Tensor starts = at::arange(0, slots.numel(), slots.size(1), slots.options());
  return std::get<0>(at::embedding_bag(at::constant_pad_nd(table, {0, 0, 1, 0}),
                                       slots.flatten() + 1, starts, false, kSum, false, {}, false,
                                       kPadding))
      .to(dtype);
}

}  // namespace hunch
