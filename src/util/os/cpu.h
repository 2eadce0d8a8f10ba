#pragma once

namespace hunch {

/// The instruction sets that the kernels can use. Highway's own detection needs its compiled
/// library, which is not packaged for every system. A test checks that the two agree.
struct CpuFeatures {
  bool avx2 = false;
  bool avx512 = false;
  bool vnni = false;      ///< AVX-512 as of Ice Lake.
  bool neon_dot = false;  ///< Also implies the other features of Arm's CPUs with bf16.
  bool bf16 = false;
};

CpuFeatures cpu_features();

}  // namespace hunch
