// The trainer's examples, for a network that is trained elsewhere.
#include "train/examples/loader.h"

#include "api/tensors.h"
#include "encodings/icu_decoder.h"
#include "model/heads/move_heads.h"
#include "model/tokens/move_tokens.h"
#include "train/examples/training_data.h"
#include "util/os/system.h"

using namespace hunch;

namespace {

constexpr int kLargestBatch = 1 << 20;

RunConfig config_for(const hunch_encoder& encoder, std::span<const char* const> paths) {
  if (encoder.encoder->reads_whole_game())
    fail("a model of move tokens learns from whole games, which do not make one batch");
  RunConfig config = encoder.config;
  config.data.paths.clear();
  for (const char* path : paths) config.data.paths.emplace_back(given(path, "a path"));
  if (paths.empty()) fail("there is no dataset or file to read");
  const std::vector<double>& weights = config.data.weights;
  if (!weights.empty() && (weights.size() != paths.size() || std::ranges::min(weights) <= 0))
    fail("data.weights needs a weight above 0 for each of the {} paths", paths.size());
  // The library does not give their targets.
  config.model.side_heads.clear();
  config.train.slice = config.train.micro_batch = kLargestBatch;
  return config;
}

std::span<const Source> part_of(const TrainingData& data, bool validation) {
  if (validation && total(data.validation(), &Selection::positions) == 0)
    fail("no game is held out for validation");
  return validation ? data.validation() : data.train();
}

/// The objective's targets, and those that the library gives whatever heads a preset has.
Objective objective_for(const RunConfig& config, const Encoder& encoder) {
  Objective objective(config.model, config.train.losses, encoder);
  const auto add_class = [&](const char* name, int (*class_of)(const TrainingPosition&)) {
    objective.targets.push_back({name, [=](const TrainingPosition& position, Column& column) {
                                   column.ints.push_back(class_of(position));
                                 }});
  };
  add_class("played_token", [](const TrainingPosition& position) {
    return position.move ? move_token(position.move->relative_to(position.side)) : -1;
  });
  add_class("played_squares", [](const TrainingPosition& position) {
    return position.move ? 64 * position.move->from() + position.move->to() : -1;
  });
  add_class("outcome", [](const TrainingPosition& position) {
    const auto result = position.record.own_result(position.ply);
    return result ? static_cast<int>(*result) : -1;
  });
  objective.targets.push_back(
      {"shares", [&config](const TrainingPosition& position, Column& column) {
         append_policy_target(position, config.train.losses.policy_temperature, column.floats);
       }});
  objective.targets.push_back({"timed", [](const TrainingPosition& position, Column& column) {
                                 if (!position.think_share) return;
                                 column.ints.push_back(position.row_of(*position.move));
                                 column.floats.push_back(*position.think_share);
                               }});
  return objective;
}

/// The rows that have a weight, in `ints`, and their targets, in `floats`.
Column known_rows(const std::vector<float>& weights, const std::vector<float>& targets) {
  Column known;
  for (size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == 0) continue;
    const size_t width = targets.size() / weights.size();
    known.ints.push_back(static_cast<int32_t>(row));
    std::ranges::copy(std::span(targets).subspan(row * width, width),
                      std::back_inserter(known.floats));
  }
  return known;
}

/// `targets` are by name. One that is not there is empty.
void add_targets(Examples& examples, std::map<std::string, Column> targets, TensorList& tensors) {
  const auto integers = [&](const char* name, std::vector<int32_t> values) {
    const std::vector shape = {static_cast<int64_t>(values.size())};
    tensors.add(name, shape, true, {{}, std::move(values)});
  };
  // One number for each row makes a vector, and more make a matrix.
  const auto rows_and_values = [&](const char* rows, const char* values, Column column) {
    std::vector shape = {static_cast<int64_t>(column.ints.size())};
    if (column.floats.size() > column.ints.size())
      shape.push_back(std::ssize(column.floats) / shape[0]);
    integers(rows, std::move(column.ints));
    tensors.add(values, shape, false, {std::move(column.floats), {}});
  };
  const auto known = [&](const char* weights, const char* name) {
    return known_rows(targets[weights].floats, targets[name].floats);
  };
  integers("first_move", std::move(examples.first_move));
  integers("played", std::move(examples.played));
  for (const char* name : {"played_token", "played_squares", "outcome"})
    integers(name, std::move(targets[name].ints));
  rows_and_values("policy_rows", "policy_shares", known("shares", "shares"));
  rows_and_values("timed", "think_share", std::move(targets["timed"]));
  rows_and_values("valued", "values", known("value.known", "value"));
  rows_and_values("scored", "scored_targets", known("action_values.weights", "action_values"));
}

}  // namespace

struct hunch_loader {  // NOLINT(readability-identifier-naming)
  hunch_loader(const hunch_encoder& own, std::span<const char* const> paths, bool validation,
               uint64_t seed)
      : encoder(own),
        config(config_for(own, paths)),
        objective(objective_for(config, *own.encoder)),
        data(config.data, scratch.path() / "data", thread_count()),
        sources(part_of(data, validation)),
        loader(sources, *own.encoder, config, objective, seed, !validation) {}

  const hunch_encoder& encoder;
  RunConfig config;
  Objective objective;
  ScratchFolder scratch;
  TrainingData data;
  std::span<const Source> sources;
  Loader loader;
};

hunch_loader* hunch_loader_new(const hunch_encoder* encoder, const char* const* paths, size_t count,
                               bool validation, uint64_t seed) {
  return guarded([&] {
    if (count > 0) given(paths, "the list of paths");
#ifdef HUNCH_HAVE_ICU
    use_text_decoder(decode_with_icu);
#endif
    return new hunch_loader(*given(encoder, "the encoder"), {paths, count}, validation, seed);
  });
}

void hunch_loader_free(hunch_loader* loader) { delete loader; }

uint64_t hunch_loader_positions(const hunch_loader* loader) {
  return guarded(
      [&] { return total(given(loader, "the loader")->sources, &Selection::positions); });
}

hunch_tensors* hunch_loader_batch(const hunch_loader* loader, uint64_t first, size_t count) {
  return guarded([&] {
    if (count < 1 || count > kLargestBatch)
      fail("a batch has from 1 to {} examples", with_commas(kLargestBatch));
    ThreadPool this_thread(1);
    Examples examples =
        std::move(given(loader, "the loader")->loader.load(first, count, this_thread)[0]);
    std::map<std::string, Column> targets;
    auto column = examples.batch.columns.end() - std::ssize(loader->objective.targets);
    for (const Target& target : loader->objective.targets)
      targets[target.name] = std::move(*column++);
    auto tensors = std::make_unique<TensorList>(loader->encoder, std::move(examples.batch));
    add_targets(examples, std::move(targets), *tensors);
    return tensors.release();
  });
}
