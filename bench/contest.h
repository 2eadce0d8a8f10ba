// What the benchmarks share: the same weights and positions, made ready for every contestant.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "graph/executor.h"
#include "model/model.h"

namespace hunch {

/// One way for one program to run a network.
struct Entrant {
  std::string name;
  std::shared_ptr<Executor> executor;
  /// That it uses by itself.
  int threads = 1;
};

/// The trained weights for `hunch`, and random ones for other presets, which run as fast.
Model model_for(const std::string& preset);

/// ONNX Runtime in fp32 and in int8, each on both forms of the export, with one thread and, if
/// `threads` is more, with those. The environment variable HUNCH_QUANTIZER holds a shell command
/// that quantises its arguments.
std::vector<Entrant> onnx_entrants(const Graph& graph, const Tensors& weights, int threads);

/// Encoded positions, `each` to a batch.
std::vector<Batch> benchmark_batches(const ModelSpec& spec, size_t positions, size_t each);

// The benchmarks. Each prints its results.
void race_peers(bool quick, bool json, const std::vector<std::string>& presets);
void race_prediction(const std::string& name, const std::string& maia1);
void race_training(const std::string& preset, const std::string& precision,
                   const std::vector<std::string>& data);

}  // namespace hunch
