#include "torch/device.h"

#include "torch/cuda.h"
#include "util/text.h"

namespace hunch {

c10::Device find_device(std::string_view name, int local_rank) {
  const std::string lower = to_lower(name);
  const auto number =
      lower.starts_with("cuda:") ? parse_number<int>(lower.substr(5)) : std::nullopt;
  constexpr std::array<std::string_view, 3> kNames = {"cuda", "cpu", "libtorch"};
  if (!number && index_of_name("device", name, kNames) > 0) return c10::kCPU;
  if (!cuda::built_in())
    fail("this build has no CUDA, so it cannot use a GPU; docs/cluster.md says how to make one");
  const int count = cuda::device_count();
  if (count == 0) fail("CUDA finds no GPU; `nvidia-smi` shows whether the driver sees one");
  // A launcher may show each rank only its own.
  const int index = number.value_or(count == 1 ? 0 : local_rank);
  if (index < 0 || index >= count) fail("there is no GPU {}: CUDA finds {}", index, count);
  return {c10::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

bool supports_bf16(c10::Device device) { return device.is_cpu() || cuda::has_bf16(device); }

}  // namespace hunch
