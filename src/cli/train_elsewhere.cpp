#include "cli/train.h"
#include "util/error.h"
#include "util/system.h"

namespace hunch {

Json run_training(const TrainRequest& /*request*/, const std::vector<std::string>& arguments) {
  const fs::path trainer = executable_path().replace_filename("hunch-train");
  if (!fs::exists(trainer)) fail("training needs {}, which `./run build` makes", trainer.string());
  hand_over(trainer, arguments);
}

}  // namespace hunch
