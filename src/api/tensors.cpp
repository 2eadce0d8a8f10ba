// Encoders, and the tensors that they give.
#include "api/tensors.h"

#include "model/network.h"
#include "model/preset.h"
#include "util/toml.h"

using namespace hunch;

TensorList::TensorList(const hunch_encoder& encoder, Batch batch) : hunch_tensors{} {
  for (const auto& [column, input] : encoder.inputs) {
    add(input.name, resolve(input.shape, batch.sizes), input.integer,
        std::move(batch.columns[column]));
  }
}

void TensorList::add(std::string name, std::vector<int64_t> shape, bool integer, Column column) {
  storage_.push_back({std::move(name), std::move(shape), std::move(column)});
  const Storage& kept = storage_.back();
  const void* data = kept.column.floats.data();
  if (integer) data = kept.column.ints.data();
  items_.push_back({kept.name.c_str(), data, kept.shape.data(), kept.shape.size(), integer});
  items = items_.data();
  count = items_.size();
}

void hunch_tensors_free(hunch_tensors* tensors) { delete static_cast<TensorList*>(tensors); }

hunch_encoder::hunch_encoder(RunConfig settings)
    : config(std::move(settings)), encoder(make_encoder(config.model)) {
  const Graph graph = build_network(config.model, *encoder).for_play();
  for (size_t i = 0; i < graph.inputs().size(); ++i) {
    const InputSpec& input = graph.inputs()[i];
    if (graph.is_read(graph.input(input.name))) inputs.emplace_back(i, input);
  }
}

hunch_encoder* hunch_encoder_new(const char* preset, const char* const* settings, size_t count) {
  return guarded([&] {
    Json json = load_preset(given(preset, "the preset's name"));
    for (size_t i = 0; i < count; ++i)
      apply_assignment(json, given(given(settings, "the list of settings")[i], "a setting"));
    RunConfig config;
    read_settings(json, config);
    return new hunch_encoder(std::move(config));
  });
}

void hunch_encoder_free(hunch_encoder* encoder) { delete encoder; }

hunch_tensors* hunch_encode(const hunch_encoder* encoder, const hunch_game* game,
                            const hunch_context* context) {
  return hunch_encode_many(encoder, &game, context, 1);
}

hunch_tensors* hunch_encode_many(const hunch_encoder* encoder, const hunch_game* const* games,
                                 const hunch_context* contexts, size_t count) {
  return guarded([&] {
    const bool by_engine = given(encoder, "the encoder")->config.model.engine_trained;
    if (count == 0) fail("there is no position to encode");
    if (count > 1 && encoder->encoder->reads_whole_game())
      fail("a model that reads whole games takes one at a time");
    Batch batch;
    for (size_t i = 0; i < count; ++i) {
      const Context known = read_context(contexts == nullptr ? nullptr : contexts + i);
      const Game& game = given(given(games, "the list of games")[i], "the game")->game;
      const MoveList moves(game.position());
      if (moves.empty()) fail("there is no legal move in {}", game.position().fen());
      encoder->encoder->append(game, by_engine ? Context{} : known, moves, batch);
    }
    return new TensorList(*encoder, std::move(batch));
  });
}
