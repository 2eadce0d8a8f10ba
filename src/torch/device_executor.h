#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "graph/executor.h"
#include "graph/tensor.h"

namespace hunch {

/// How many sizes of batch an executor keeps a recording for.
inline constexpr size_t kMostRecordings = 24;

/// Makes executors that run on a device (torch/device.h), in f16 unless `precision` says otherwise.
/// Batches are padded to a few sizes, and on a GPU each size is recorded as a CUDA graph.
/// An Error at once if there is no such device.
std::function<std::unique_ptr<Executor>(Graph, const Tensors&)> executors_on(
    std::string_view device, std::optional<Precision> precision);

}  // namespace hunch
