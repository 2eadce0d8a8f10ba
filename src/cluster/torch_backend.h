#pragma once

#include "train/learning/backend.h"

namespace hunch {

/// Micro-batches run in turn, on `train.device`, where the weights are.
std::unique_ptr<Backend> make_torch_backend(const BackendSetup& setup, const Tensors& weights);

}  // namespace hunch
