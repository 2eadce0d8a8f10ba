// Highway includes this file again for each target, which puts a copy of the -inl.h files' code
// into that target's namespace.
#include "runtime/kernels/kernels.h"

#include <vector>

#include "util/os/cpu.h"
#include "util/os/system.h"
#include "util/text.h"

// One target for each family and each dot product, and plain C++ for every other CPU. Vectors of
// unknown length cannot form the arrays that register tiles are made of.
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_WANT_AVX3_ZEN4
#ifndef HUNCH_LEFT_OUT
#define HUNCH_LEFT_OUT 0
#endif
#define HWY_DISABLED_TARGETS                                                                    \
  (~(HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_AVX3 | HWY_AVX2 | HWY_NEON_BF16 | HWY_NEON_WITHOUT_AES | \
     HWY_WASM | HWY_EMU128 | HWY_SCALAR) |                                                      \
   (HUNCH_LEFT_OUT))
#define HWY_TARGET_INCLUDE "runtime/kernels/kernels.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

#include "runtime/kernels/attention-inl.h"
#include "runtime/kernels/linear_gradient-inl.h"
#include "runtime/kernels/pairs-inl.h"
#include "runtime/kernels/sequence-inl.h"

namespace hunch::HWY_NAMESPACE {
namespace {

constexpr Kernels kKernels = {
    .name = HWY_TARGET == HWY_AVX3_ZEN4   ? "avx512_bf16"
            : HWY_TARGET == HWY_AVX3_DL   ? "avx512_vnni"
            : HWY_TARGET == HWY_AVX3      ? "avx512"
            : HWY_TARGET == HWY_AVX2      ? "avx2"
            : HWY_TARGET == HWY_NEON_BF16 ? "neon_dot"
            : HWY_TARGET == HWY_WASM      ? "wasm"
            : kNeon                       ? "neon"
                                          : "scalar",
    .pack = pack,
    .narrow = narrow,
    .product = product,
    .attention = attention,
    .look_up_biases = look_up_biases,
    .norm = norm,
    .activate = activate,
    .add = add,
    .multiply = multiply,
    .embed = embed,
    .mean = mean,
    .log_softmax = log_softmax,
    .causal_convolution = causal_convolution,
    .scan = scan,
    .peak_loop = peak_loop,
    .gradient = {.linear = linear_gradient,
                 .add_outer_products = add_outer_products,
                 .activation = activation_gradient,
                 .norm = norm_gradient,
                 .attention = attention_gradient,
                 .look_up_biases = look_up_biases_gradient,
                 .add_rows = add_rows,
                 .embed = embed_gradient,
                 .scan = scan_gradient},
};

}  // namespace
}  // namespace hunch::HWY_NAMESPACE

#if HWY_ONCE

namespace hunch {

std::span<const Kernels* const> available_kernels() {
  static const std::vector<const Kernels*> available = [] {
    std::vector<const Kernels*> found;
    const auto offer = [&](bool runs, const Kernels* kernels) {
      if (runs && kernels != nullptr) found.push_back(kernels);
    };
    const CpuFeatures cpu = cpu_features();
    // Intel's CPUs with bf16 have all that the target named after AMD's needs.
    offer(cpu.vnni && cpu.bf16, HWY_CHOOSE_AVX3_ZEN4(kKernels));
    offer(cpu.vnni, HWY_CHOOSE_AVX3_DL(kKernels));
    offer(cpu.avx512, HWY_CHOOSE_AVX3(kKernels));
    offer(cpu.avx2, HWY_CHOOSE_AVX2(kKernels));
    offer(cpu.neon_dot && cpu.bf16, HWY_CHOOSE_NEON_BF16(kKernels));
    offer(true, HWY_CHOOSE_NEON_WITHOUT_AES(kKernels));
    offer(true, HWY_CHOOSE_WASM(kKernels));
    found.push_back(HWY_CHOOSE_FALLBACK(kKernels));
    return found;
  }();
  return available;
}

const Kernels& default_kernels() {
  static const size_t chosen = [] {
    const std::string wanted = environment_variable("HUNCH_SIMD");
    std::vector<std::string_view> names;
    for (const Kernels* kernels : available_kernels()) names.emplace_back(kernels->name);
    return wanted.empty() ? 0 : index_of_name("HUNCH_SIMD target for this CPU", wanted, names);
  }();
  return *available_kernels()[chosen];
}

}  // namespace hunch

#endif
