#pragma once

#include <memory>
#include <string_view>

#include "graph/executor.h"

namespace hunch {

/// Runs an ONNX file that was made from `graph` in ONNX Runtime, with all its optimisations on.
std::unique_ptr<Executor> make_onnx_executor(Graph graph, std::string_view onnx, int threads = 1);

}  // namespace hunch
