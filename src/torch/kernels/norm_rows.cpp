// LibTorch gives a row of a norm a whole block of threads, and goes through the rows again for the
// gradients of the gain and the bias.
#include <ATen/ATen.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "torch/kernels/operations.h"
#include "torch/kernels/row_kernel.h"

namespace hunch {
namespace {

/// A row stays in the registers of kGroup neighbouring threads.
constexpr std::string_view kNormSource = R"cuda(
constexpr int kWidth = kParts * kLanes;
constexpr int kEach = (kParts + kGroup - 1) / kGroup * kLanes;
#define FOR_EACH(i) _Pragma("unroll") for (int i = 0; i < kEach; ++i)

__device__ int column(int i) {
  return (i / kLanes * kGroup + threadIdx.x % kGroup) * kLanes + i % kLanes;
}

__device__ float row_mean(float sum) {
  for (int step = kGroup / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  return sum / kWidth;
}

// This thread's share of a row, with zeros for what is past the end.
struct Share {
  float at[kEach] = {};

  __device__ void load(const Lanes* row) {
    FOR_EACH(i) if (i % kLanes == 0 && column(i) < kWidth) {
      const Lanes part = row[column(i) / kLanes];
      for (int j = 0; j < kLanes; ++j) at[i + j] = part.at[j].get();
    }
  }

  __device__ void store(Lanes* row) const {
    FOR_EACH(i) if (i % kLanes == 0 && column(i) < kWidth) {
      Lanes part;
      for (int j = 0; j < kLanes; ++j) part.at[j].set(at[i + j]);
      row[column(i) / kLanes] = part;
    }
  }

  // Returns what it has multiplied by.
  __device__ float normalize(float epsilon) {
    float sum = 0, squares = 0;
    FOR_EACH(i) sum += at[i];
    const float mean = kCentred ? row_mean(sum) : 0;
    FOR_EACH(i) if (column(i) < kWidth) at[i] -= mean;
    FOR_EACH(i) squares += at[i] * at[i];
    const float scale = rsqrtf(row_mean(squares) + epsilon);
    FOR_EACH(i) at[i] *= scale;
    return scale;
  }
};

extern "C" __global__ void norm_forward(Lanes* ys, const Lanes* xs, const float* gain,
                                        const float* bias, float epsilon, int64_t rows) {
  const int64_t row = thread_number() / kGroup;
  Share x;
  if (row < rows) x.load(xs + row * kParts);
  x.normalize(epsilon);
  FOR_EACH(i) if (column(i) < kWidth)
    x.at[i] = x.at[i] * (gain ? gain[column(i)] : 1) + (bias ? bias[column(i)] : 0);
  if (row < rows) x.store(ys + row * kParts);
}

// `totals` gets the gain's gradient, and then the bias's.
extern "C" __global__ void norm_backward(Lanes* dxs, float* totals, const Lanes* dys,
                                         const Lanes* xs, const float* gain, float epsilon,
                                         int64_t rows) {
  constexpr int kRows = kBlock / kGroup;
  __shared__ float of_block[2 * kWidth];
  for (int i = threadIdx.x; i < 2 * kWidth; i += kBlock) of_block[i] = 0;
  __syncthreads();
  Share of_gain, of_bias;
  for (int64_t first = blockIdx.x * kRows; first < rows; first += gridDim.x * kRows) {
    const int64_t row = first + threadIdx.x / kGroup;
    Share x, d;
    if (row < rows) {
      x.load(xs + row * kParts);
      d.load(dys + row * kParts);
    }
    const float scale = x.normalize(epsilon);
    float sum = 0, along = 0;
    FOR_EACH(i) if (row < rows && column(i) < kWidth) {
      of_gain.at[i] += d.at[i] * x.at[i];
      of_bias.at[i] += d.at[i];
      if (gain) d.at[i] *= gain[column(i)];
      sum += d.at[i];
      along += d.at[i] * x.at[i];
    }
    sum = kCentred ? row_mean(sum) : 0;
    along = row_mean(along);
    FOR_EACH(i) d.at[i] = (d.at[i] - sum - x.at[i] * along) * scale;
    if (row < rows) d.store(dxs + row * kParts);
  }
  FOR_EACH(i) if (column(i) < kWidth) {
    atomicAdd(of_block + column(i), of_gain.at[i]);
    atomicAdd(of_block + kWidth + column(i), of_bias.at[i]);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 2 * kWidth; i += kBlock) atomicAdd(totals + i, of_block[i]);
}
)cuda";

/// Wider rows would not fit in the registers.
constexpr int64_t kWidestNorm = 1024;

struct NormPlan {
  NormPlan(const at::Tensor& x, bool centred)
      : kernel(x),
        rows(x.numel() / x.size(-1)),
        group(std::clamp(static_cast<int64_t>(std::bit_ceil<uint64_t>(kernel.parts())) / 2,
                         int64_t{1}, int64_t{32})),
        source(fmt::format("constexpr int kGroup = {}, kCentred = {};{}", group, centred,
                           kNormSource)) {}

  RowKernel kernel;
  int64_t rows;
  int64_t group;
  std::string source;
};

struct NormOnGpu : torch::autograd::Function<NormOnGpu> {
  using Optional = std::optional<at::Tensor>;

  static at::Tensor forward(AutogradContext* context, const at::Tensor& given, const Optional& gain,
                            const Optional& bias, bool centred, float epsilon) {
    const NormPlan plan(given, centred);
    const at::Tensor x = plan.kernel.readable(given);
    context->save_for_backward({x, gain.value_or(at::Tensor())});
    context->saved_data["settings"] = std::tuple(centred, double{epsilon}, bias.has_value());
    at::Tensor y = at::empty(x.sizes(), x.options());
    plan.kernel.launch(plan.source, "norm_forward", plan.rows * plan.group, y, x,
                       gain.value_or(at::Tensor()), bias.value_or(at::Tensor()), epsilon,
                       plan.rows);
    return y;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    // Enough to fill a GPU. Each further block would add to the same totals.
    constexpr int64_t kMostThreads = 512 * cuda::kBlock;
    const variable_list saved = context->get_saved_variables();
    const at::Tensor& x = saved[0];
    const at::Tensor& gain = saved[1];
    const auto [centred, epsilon, has_bias] =
        context->saved_data["settings"].to<std::tuple<bool, double, bool>>();
    const NormPlan plan(x, centred);
    const at::Tensor of_x = at::empty(x.sizes(), x.options());
    const at::Tensor totals = at::zeros({2, x.size(-1)}, x.options().dtype(at::kFloat));
    plan.kernel.launch(plan.source, "norm_backward", std::min(plan.rows * plan.group, kMostThreads),
                       of_x, totals, plan.kernel.readable(gradients[0]), x, gain,
                       static_cast<float>(epsilon), plan.rows);
    return {of_x,
            gain.defined() ? totals[0] : at::Tensor(),
            has_bias ? totals[1] : at::Tensor(),
            {},
            {}};
  }
};

}  // namespace

at::Tensor norm_rows(const at::Tensor& x, NormKind kind, float epsilon, const at::Tensor& gain,
                     const at::Tensor& bias) {
  const auto in_type = [](const at::Tensor& operand, at::ScalarType dtype) {
    return operand.defined() ? std::optional(operand.to(dtype).contiguous()) : std::nullopt;
  };
  if (x.is_cuda() && x.size(-1) <= kWidestNorm) {
    return NormOnGpu::apply(x, in_type(gain, at::kFloat), in_type(bias, at::kFloat),
                            kind == NormKind::Layer, epsilon);
  }
  if (kind == NormKind::Layer) {
    // On the CPU, LayerNorm takes fp32 parameters beside a bf16 input, and then sums their
    // gradients in fp32. CUDA's wants them alike.
    const at::ScalarType dtype = x.is_cpu() ? at::kFloat : x.scalar_type();
    return at::layer_norm(x, {x.size(-1)}, in_type(gain, dtype), in_type(bias, dtype), epsilon);
  }
  at::Tensor y = at::rms_norm(x, {x.size(-1)}, std::nullopt, epsilon);
  if (gain.defined()) y = y * gain.to(y.scalar_type());
  return bias.defined() ? y + bias.to(y.scalar_type()) : y;
}

}  // namespace hunch
