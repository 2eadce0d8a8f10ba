#pragma once

#include <map>
#include <string>

#include "graph/executor.h"

namespace hunch {

/// Small graphs, by name. For `training`, each starts with a layer, so that the gradient by its
/// first operation's input counts too, and one more has the operations of losses.
std::map<std::string, Graph> graphs_with_every_operation(bool training);

/// It fits all of them.
Batch batch_for_operations();

}  // namespace hunch
