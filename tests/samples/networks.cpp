#include "samples/networks.h"

#include "model/network.h"
#include "samples/games.h"
#include "util/toml.h"

namespace hunch {

Tensors noisy_weights(const Graph& graph, uint64_t seed) {
  Tensors weights = initial_weights(graph, seed);
  Random random(seed);
  for (auto& [name, tensor] : weights) {
    const double deviation = 0.5 / std::sqrt(static_cast<double>(tensor.shape.back()));
    for (float& value : tensor.values) value += static_cast<float>(deviation * random.normal());
  }
  return weights;
}

ModelSpec spec_with(std::initializer_list<std::string_view> changes, ModelSpec spec) {
  Json table = Json::object();
  for (const std::string_view change : changes) apply_assignment(table, change);
  read_settings(table, spec);
  return spec;
}

Model noisy_model(const ModelSpec& spec, uint64_t seed) {
  return {spec, noisy_weights(build_network(spec, *make_encoder(spec)), seed)};
}

Batch random_batch(const ModelSpec& spec, int positions, uint64_t seed) {
  const auto encoder = make_encoder(spec);
  Random random(seed);
  Batch batch;
  Game game;
  while (batch.sizes.batch < positions) {
    if (encoder->reads_whole_game() && batch.sizes.batch > 0) {
      game.undo();
    } else {
      game = random_game(random, random.below(120));
    }
    const MoveList moves(game.position());
    const Context context = {600 + random.below(2400), 1500, TimeControl{180, 2}, random.below(180),
                             60};
    if (!moves.empty())
      encoder->append(game, random.chance(0.8) ? context : Context{}, moves, batch);
  }
  return batch;
}

}  // namespace hunch
