#include "util/os/cpu.h"

#if defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

namespace hunch {

CpuFeatures cpu_features() {
  CpuFeatures cpu;
#ifdef __x86_64__
  // These also ask whether the system saves the registers.
  __builtin_cpu_init();
  cpu.avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
             __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi");
  cpu.avx512 = cpu.avx2 && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  cpu.vnni = cpu.avx512 && __builtin_cpu_supports("avx512vnni") &&
             __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
             __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vpopcntdq") &&
             __builtin_cpu_supports("gfni");
  cpu.bf16 = __builtin_cpu_supports("avx512bf16");
#elif defined(__aarch64__) && defined(__APPLE__)
  const auto has = [](const char* name) {
    int value = 0;
    size_t size = sizeof value;
    return ::sysctlbyname(name, &value, &size, nullptr, 0) == 0 && value != 0;
  };
  cpu.neon_dot = has("hw.optional.arm.FEAT_DotProd") && has("hw.optional.arm.FEAT_I8MM");
  cpu.bf16 = has("hw.optional.arm.FEAT_BF16");
#elif defined(__aarch64__) && defined(__linux__)
  // The headers of older kernels lack these two.
  constexpr unsigned long kI8mm = 1UL << 13;
  constexpr unsigned long kBf16 = 1UL << 14;
  constexpr unsigned long kDot = HWCAP_ASIMDDP | HWCAP_ASIMDHP;
  cpu.neon_dot = (::getauxval(AT_HWCAP) & kDot) == kDot && (::getauxval(AT_HWCAP2) & kI8mm) != 0;
  cpu.bf16 = (::getauxval(AT_HWCAP2) & kBf16) != 0;
#endif
  return cpu;
}

}  // namespace hunch
