#pragma once

namespace hunch {

/// What the kernels can use. Highway's own detection would make it a library to link, which it is
/// not packaged as for every system that Hunch is built for. A test holds the two equal.
struct CpuFeatures {
  bool avx2 = false;
  bool avx512 = false;
  bool vnni = false;      ///< AVX-512 as of Ice Lake.
  bool neon_dot = false;  ///< With all else that Arm's CPUs with bf16 have.
  bool bf16 = false;
};

CpuFeatures cpu_features();

}  // namespace hunch
