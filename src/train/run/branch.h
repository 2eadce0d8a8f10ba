#pragma once

#include "train/request.h"

namespace hunch {

/// Makes `request.folder` a copy of the run that `request.branch` is or belongs to, as it stood at
/// that checkpoint, set to decay from there. A folder that already holds the branch is left alone.
void start_branch(const TrainRequest& request);

}  // namespace hunch
