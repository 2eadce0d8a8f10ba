#include "torch/kernels/row_kernel.h"

#include <fmt/format.h>

namespace hunch {
namespace {

/// The types are named as LibTorch names them.
constexpr std::string_view kNumberSource = R"cuda(
using int64_t = long long;

struct Float {
  float value;
  __device__ float get() const { return value; }
  __device__ void set(float x) { value = x; }
};

struct Half {
  unsigned short bits;
  __device__ float get() const {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
  }
  __device__ void set(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
};

struct BFloat16 {
  unsigned short bits;
  __device__ float get() const { return __uint_as_float(unsigned(bits) << 16); }
  __device__ void set(float x) { asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
};

struct alignas(kLanes * sizeof(Number)) Lanes {
  Number at[kLanes];
};

__device__ int64_t thread_number() { return int64_t{blockIdx.x} * kBlock + threadIdx.x; }
)cuda";

}  // namespace

RowKernel::RowKernel(const at::Tensor& like)
    : device_(like.device()),
      dtype_(like.scalar_type()),
      width_(like.size(-1)),
      lanes_(width_ % 4 == 0 ? 4 : 1) {}

at::Tensor RowKernel::readable(const at::Tensor& x) const {
  const bool aligned = x.is_contiguous() && x.storage_offset() % lanes_ == 0;
  return aligned ? x : x.clone(at::MemoryFormat::Contiguous);
}

std::string RowKernel::preamble() const {
  return fmt::format("#define Number {}\nconstexpr int kBlock = {}, kLanes = {}, kParts = {};{}",
                     c10::toString(dtype_), cuda::kBlock, lanes_, parts(), kNumberSource);
}

}  // namespace hunch
