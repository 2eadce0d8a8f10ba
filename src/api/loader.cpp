// The trainer's examples, for a network that is trained elsewhere.
#include "train/examples/loader.h"

#include "api/tensors.h"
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
  // Their targets are made beside their losses, which need LibTorch.
  config.model.side_heads.clear();
  config.train.slice = config.train.micro_batch = kLargestBatch;
  return config;
}

std::span<const Source> part_of(const TrainingData& data, bool validation) {
  if (validation && total(data.validation(), &Selection::positions) == 0)
    fail("no game is held out for validation");
  return validation ? data.validation() : data.train();
}

const Registry<SideLoss> kNoSideLosses("side loss", {});

void add_targets(Examples& examples, TensorList& tensors) {
  // One number for each of `rows` makes a vector, and more make a matrix.
  const auto shape = [](size_t size, size_t rows) {
    std::vector lengths = {static_cast<int64_t>(rows)};
    if (size > rows) lengths.push_back(static_cast<int64_t>(size / rows));
    return lengths;
  };
  const auto integers = [&](const char* name, std::vector<int32_t> values, size_t rows) {
    const auto lengths = shape(values.size(), rows);
    tensors.add(name, lengths, true, {{}, std::move(values)});
  };
  const auto floats = [&](const char* name, std::vector<float> values, size_t rows) {
    const auto lengths = shape(values.size(), rows);
    tensors.add(name, lengths, false, {std::move(values), {}});
  };
  const size_t count = examples.played.size();
  integers("first_move", examples.first_move, count);
  integers("played", examples.played, count);
  integers("played_token", examples.token, count);
  integers("played_squares", examples.square_pair, count);
  integers("outcome", examples.result, count);
  integers("policy_rows", examples.policy_rows, examples.policy_rows.size());
  floats("policy_shares", examples.policy_shares, examples.policy_rows.size());
  integers("timed", examples.timed, examples.timed.size());
  floats("think_share", examples.think_share, examples.timed.size());
  integers("valued", examples.valued, examples.valued.size());
  floats("values", examples.values, examples.valued.size());
  integers("scored", examples.scored, examples.scored.size());
  floats("scored_targets", std::move(examples.scored_targets), examples.scored.size());
}

}  // namespace

struct hunch_loader {  // NOLINT(readability-identifier-naming)
  hunch_loader(const hunch_encoder& own, std::span<const char* const> paths, bool validation,
               uint64_t seed)
      : encoder(own),
        config(config_for(own, paths)),
        data(config.data, scratch.path() / "data", thread_count()),
        sources(part_of(data, validation)),
        loader(sources, *own.encoder, config, kNoSideLosses, seed, !validation) {}

  const hunch_encoder& encoder;
  RunConfig config;
  ScratchFolder scratch;
  TrainingData data;
  std::span<const Source> sources;
  Loader loader;
};

hunch_loader* hunch_loader_new(const hunch_encoder* encoder, const char* const* paths, size_t count,
                               bool validation, uint64_t seed) {
  return guarded([&] {
    if (count > 0) given(paths, "the list of paths");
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
    auto tensors = std::make_unique<TensorList>(loader->encoder, std::move(examples.batch));
    add_targets(examples, *tensors);
    return tensors.release();
  });
}
