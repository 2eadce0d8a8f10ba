#include "cli/train.h"

namespace hunch {

Json run_training(const TrainRequest& request, const std::vector<std::string>& /*arguments*/) {
  return train(request);
}

}  // namespace hunch
