#include "reference/back_ends.h"

#include "convert/onnx.h"
#include "onnx_executor.h"
#include "runtime/runtime.h"
#include "support/support.h"
#include "torch/device_executor.h"
#include "torch/torch_executor.h"

namespace hunch {

void expect_parity(const Graph& graph, const Tensors& weights, const Batch& batch) {
  Outputs expected;
  make_torch_executor(graph, weights)->run(batch, expected);
  ASSERT_FALSE(expected.empty());
  const auto check = [&](const Executor& executor, std::string_view name) {
    Outputs actual;
    executor.run(batch, actual);
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i)
      EXPECT_TRUE(all_near(actual[i], expected[i], 1e-4))
          << graph.outputs()[i].name << " on " << name;
  };
  for (const Kernels* kernels : available_kernels())
    check(*make_runtime(graph, weights, {.kernels = kernels}), kernels->name);
  // It pads what it is given, which only a batch of positions allows.
  if (graph.has_input("move_owner") || graph.has_input("tokens"))
    check(*executors_on("libtorch", Precision::Fp32)(graph, weights), "the GPU's executor");
  for (const bool fused : {false, true})
    check(*make_onnx_executor(graph, to_onnx(graph, weights, {fused})),
          fused ? "fused ONNX" : "ONNX");
}

}  // namespace hunch
