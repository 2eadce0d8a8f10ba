#include "cli/train.h"
#include "util/error.h"
#include "util/os/system.h"

namespace hunch {
namespace {

[[noreturn]] void start_trainer() {
  const fs::path trainer = executable_path().replace_filename("hunch-train");
  if (!fs::exists(trainer))
    fail("training and GPUs need {}, which `./run build` makes", trainer.string());
  hand_over(trainer, program_arguments());
}

}  // namespace

Json run_training(const TrainRequest&) { start_trainer(); }
Json run_loader_benchmark(const LoaderTrial&) { start_trainer(); }
Json run_sweep(const SweepRequest&) { start_trainer(); }
ExecutorMaker device_executors(std::string_view, std::optional<Precision>) { start_trainer(); }

}  // namespace hunch
