#include "train/run/checkpoint.h"

#include "util/error.h"

namespace hunch {
namespace {

constexpr FileFormat kFormat = {"hunch-checkpoint", 1};

}  // namespace

void save_checkpoint(Checkpoint checkpoint, const fs::path& path) {
  const RunState& run = checkpoint.run;
  const Json state = {{"step", run.step},       {"positions", run.positions},
                      {"seconds", run.seconds}, {"metrics_bytes", run.metrics_bytes},
                      {"data", run.data},       {"validation", run.validation},
                      {"stale", run.stale},     {"rate", run.rate}};
  write_file_atomically(path, serialize({std::move(checkpoint.tensors),
                                         {{"run", to_text(state)}},
                                         std::move(checkpoint.labels)},
                                        kFormat));
}

Checkpoint load_checkpoint(const fs::path& path) {
  const MappedFile mapped(path);
  try {
    TensorFile file = deserialize(mapped.bytes(), kFormat);
    const Json state = parse_json(file.field("run"));
    return {
        {state.at("step"), state.at("positions"), state.at("seconds"), state.at("metrics_bytes"),
         state.at("data"), state.at("validation"), state.at("stale"), state.value("rate", 1.0)},
        std::move(file.tensors),
        std::move(file.blobs)};
  } catch (const std::exception& error) {
    fail("cannot load the checkpoint {}: {}", path.string(), error.what());
  }
}

}  // namespace hunch
