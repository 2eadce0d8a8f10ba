#pragma once

#include "train/request.h"

namespace hunch {

/// `hunch-train` trains, in train_here.cpp. `hunch` starts that program, in train_elsewhere.cpp.
Json run_training(const TrainRequest& request, const std::vector<std::string>& arguments);

/// The program's arguments, without its name.
std::vector<std::string>& program_arguments();

}  // namespace hunch
