#pragma once

#include <optional>
#include <vector>

#include "graph/executor.h"
#include "model/spec.h"
#include "predict/predictor.h"

namespace hunch {

/// Finds what a policy that was never told the rules gives to moves that break them.
class IllegalMassReader {
 public:
  IllegalMassReader(const ModelSpec& spec, const Graph& graph);

  /// For the batch's position `row`, whose `moves` legal moves start at `first_move`. Nothing if
  /// the policy chooses among legal moves only.
  std::optional<IllegalMass> read(const Batch& batch, const Outputs& outputs, size_t row,
                                  size_t first_move, size_t moves) const;

 private:
  /// A softmax over classes. A move's probability is the product over the parts.
  struct Part {
    size_t output;
    size_t column;  ///< Of the batch: each legal move's place in that output.
    size_t classes;
  };

  std::vector<Part> parts_;
};

}  // namespace hunch
