#include "train/start.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "data/selection/game_sketch.h"
#include "train/board_start.h"
#include "util/progress.h"

namespace hunch {

namespace {

int mean_rating(std::span<const Source> data, const DataConfig& config) {
  constexpr int kDraws = 1000;
  const Mixer mixer(data, config, 0, false, {});
  GameRecord game;
  int sum = 0;
  for (int number = 0; number < kDraws; ++number) {
    const int ply = mixer.draw(number, game).ply;
    sum += game.info.elo[game.mover(ply)].value_or(kDefaultElo);
  }
  return sum / kDraws;
}

Tensors weights_to_start_from(const Model& parent, std::span<const Source> data,
                              const DataConfig& config) {
  if (parent.ratings.empty()) return parent.weights;
  const int rating = mean_rating(data, config);
  const size_t net = net_for(parent.ratings, rating);
  note(fmt::format("the games are rated about {}, so this starts from the net for {}", rating,
                   parent.ratings[net]));
  return parent.net_weights(net);
}

/// Each set of games once, however many stages train on it.
std::vector<std::string> sketches_of(std::span<const std::string> inherited,
                                     std::span<const Source> data) {
  std::vector<std::string> sketches;
  const auto add = [&](const std::string& sketch) {
    if (std::ranges::find(sketches, sketch) == sketches.end()) sketches.push_back(sketch);
  };
  for (const std::string& sketch : inherited) add(sketch);
  for (const Source& source : data) add(make_sketch(source.selection, source.sketch_hash));
  return sketches;
}

/// The parent's side of each difference, as `--set` takes it.
std::string settings_that_differ(const ModelSpec& parent, const ModelSpec& asked) {
  const Json theirs = write_settings(parent);
  const Json ours = write_settings(asked);
  std::vector<std::string> settings;
  for (const auto& [key, value] : theirs.items()) {
    if (value != ours.at(key)) settings.push_back(fmt::format("model.{}={}", key, to_text(value)));
  }
  return fmt::format("{}", fmt::join(settings, " "));
}

}  // namespace

Tensors first_weights(const RunConfig& config, const Encoder& encoder, const Graph& graph) {
  const TrainConfig& train = config.train;
  Tensors weights = initial_weights(graph, train.seed);
  if (train.board_start && train.from.empty())
    start_from_board(config.model, encoder, train.seed, weights);
  return weights;
}

Model starting_model(const RunConfig& config, const Encoder& encoder, const Graph& graph,
                     const std::optional<Model>& parent, std::span<const Source> data) {
  Model model = parent.value_or(Model{});
  model.spec = config.model;
  model.ratings.clear();
  model.halved = false;
  model.precision = Precision::Fp32;
  model.precision_trial = Json::object();
  model.weights = first_weights(config, encoder, graph);
  model.game_sketches = sketches_of(model.game_sketches, data);
  // The steps that suit a human model do not suit an engine-trained one, nor the other way round.
  if (parent && parent->spec.engine_trained != config.model.engine_trained)
    model.stored_policy.reset();
  if (!parent) return model;

  const Tensors inherited = weights_to_start_from(*parent, data, config.data);
  int64_t fresh = 0;
  for (const Parameter& parameter : graph.parameters()) {
    if (!inherited.contains(parameter.name)) {
      fresh += element_count(parameter.shape);
      continue;
    }
    try {
      model.weights[parameter.name] = weight_for(inherited, parameter);
    } catch (const Error& error) {
      fail("cannot start this architecture from {}: {}. That model has {}", config.train.from,
           error.what(), settings_that_differ(parent->spec, config.model));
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
