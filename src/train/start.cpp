#include "train/start.h"

#include <algorithm>

#include "util/progress.h"

namespace hunch {

Model starting_model(const RunConfig& config, const Graph& graph,
                     const std::optional<Model>& parent) {
  Model model = parent.value_or(Model{});
  model.spec = config.model;
  model.weights = initial_weights(graph, config.train.seed);
  if (config.model.engine_trained) model.calibration.reset();
  if (!parent) return model;

  int64_t fresh = 0;
  for (const Parameter& parameter : graph.parameters()) {
    if (!parent->weights.contains(parameter.name)) {
      fresh += element_count(parameter.shape);
      continue;
    }
    try {
      model.weights[parameter.name] = weight_for(parent->weights, parameter);
    } catch (const Error& error) {
      fail("cannot start this architecture from {}: {}", config.train.from, error.what());
    }
  }
  if (fresh > 0)
    note(fmt::format("{} parameters are not in {} and start afresh", with_commas(fresh),
                     config.train.from));
  return model;
}

std::vector<bool> frozen_parameters(const TrainConfig& config, const Graph& graph) {
  const auto parameters = graph.parameters();
  std::vector<bool> frozen(parameters.size());
  for (const std::string& part : config.freeze) {
    std::vector<std::string_view> known = {"trunk"};
    bool found = false;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const std::string_view name = parameters[i].name;
      const std::string_view group = name.substr(0, name.find('.'));
      if (std::ranges::find(known, group) == known.end()) known.push_back(group);
      const bool in_trunk = group == "embed" || group == "blocks" || group == "final_norm";
      if (name == part || name.starts_with(part + ".") || (part == "trunk" && in_trunk))
        found = frozen[i] = true;
    }
    if (!found) fail("there is no part {} to freeze; {}", quote(part), suggest(part, known));
  }
  if (std::ranges::all_of(frozen, std::identity()))
    fail("every part is frozen, so there is nothing to train");
  return frozen;
}

}  // namespace hunch
