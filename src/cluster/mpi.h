#pragma once

#include "train/ranks.h"

namespace hunch {

// These are Cluster's join(), launch() and hand_back(). In a build without Open MPI, the first two
// are Errors.

Ranks join_mpi();
void launch_mpi(int count, const std::vector<std::string>& arguments);
bool hand_back_to_launcher(std::string_view failure);

}  // namespace hunch
