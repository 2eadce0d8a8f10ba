#include "util/os/cpu.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace hunch {
namespace {

TEST(Cpu, FeaturesAreThoseThatHighwayFinds) {
  const auto found = [](int64_t targets) { return (hwy::SupportedTargets() & targets) != 0; };
  const CpuFeatures cpu = cpu_features();
  EXPECT_EQ(cpu.avx2, found(HWY_AVX2));
  EXPECT_EQ(cpu.avx512, found(HWY_AVX3));
  EXPECT_EQ(cpu.vnni, found(HWY_AVX3_DL));
  EXPECT_EQ(cpu.vnni && cpu.bf16, found(HWY_AVX3_ZEN4 | HWY_AVX3_SPR));
  EXPECT_EQ(cpu.neon_dot && cpu.bf16, found(HWY_NEON_BF16));
}

}  // namespace
}  // namespace hunch
