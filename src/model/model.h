#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "graph/executor.h"
#include "model/move_policy.h"
#include "model/spec.h"
#include "model/tensor_file.h"
#include "util/io/file.h"

namespace hunch {

inline constexpr std::string_view kDefaultModel = "human";
inline constexpr std::string_view kStrongModel = "strong";

/// What a model file holds.
struct Model {
  ModelSpec spec;
  Tensors weights;
  Json training = Json::object();  ///< How it was trained; empty if it was not.
  /// Empty if the file asks for none. Read it through move_policy().
  std::optional<MovePolicy> stored_policy = {};
  /// Of the games that it was trained on, one for each stage (data/selection/game_sketch.h).
  std::vector<std::string> game_sketches = {};

  /// If it holds a net for each of several ratings: those, rising. Each net's tensors then have
  /// net_prefix() in front of their names.
  std::vector<int> ratings = {};

  /// The default: fp32, until a lower one has been measured on these weights.
  Precision precision = Precision::Fp32;
  Json precision_trial = Json::object();  ///< That measurement.

  bool halved = false;  ///< Whether its file holds the weights in bf16.

  /// The file or run folder that load_model() was given, in full. Empty for any other model.
  fs::path path = {};

  /// Without a stored policy, a model plays its own distribution. An engine-trained one has only a
  /// ranking, so it plays its own first move.
  MovePolicy move_policy() const {
    return stored_policy.value_or(MovePolicy{.first_move = spec.engine_trained});
  }

  size_t net_count() const { return std::max<size_t>(1, ratings.size()); }
  std::string net_prefix(size_t net) const;
  /// Under the names that the graph knows.
  Tensors net_weights(size_t net) const;

  /// Changes whenever a weight does.
  std::string identity() const;
};

/// The last of `ratings` that `elo` reaches, or else the first.
size_t net_for(std::span<const int> ratings, std::optional<int> elo);

/// An Error if a tensor that the spec needs is missing, of another shape or not finite.
void check_weights(const Model& model);

/// A built-in model by name, or a file or a run folder by path. The weights fit the spec.
Model load_model(const std::string& name_or_path);

/// From the bytes of a model file. `name` is for messages.
Model parse_model(std::string_view bytes, const std::string& name);

/// The content of its file.
std::string model_bytes(const Model& model);
void save_model(const Model& model, const fs::path& path);

/// The name of the model in a run folder.
inline constexpr std::string_view kModelFileName = "model.safetensors";

}  // namespace hunch
