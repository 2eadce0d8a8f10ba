#include "model/trunks/square_bias.h"

#include "model/layers.h"

namespace hunch {
namespace {

/// Heads start out looking along rook lines, diagonals, knight jumps and king steps, in turn.
float geometry_prior(int64_t element) {
  const int64_t ranks = std::abs(element % kOffsets / 15 - 7);
  const int64_t files = std::abs(element % 15 - 7);
  const std::array<bool, 4> patterns = {(ranks == 0) != (files == 0), ranks == files && ranks != 0,
                                        ranks * files == 2, std::max(ranks, files) == 1};
  return patterns[element / kOffsets % 4] ? 3 : 0;
}

}  // namespace

Value square_bias(Graph& graph, const std::string& name, int heads) {
  std::vector<int32_t> rows;
  for (int head = 0; head < heads; ++head) {
    for (int pair = 0; pair < 64 * 64; ++pair)
      rows.push_back(head * kOffsets + offset_between(pair / 64, pair % 64));
  }
  const Shape shape = {heads, 64, 64};
  const Value by_offset = graph.parameter(
      {name + ".offset_bias", {int64_t{heads} * kOffsets, 1}, {.pattern = geometry_prior}});
  const Value spread =
      graph.reshape(graph.gather(by_offset, graph.indices(std::move(rows), shape)), shape);
  return graph.add(graph.parameter({name + ".pair_bias", shape}), spread);
}

}  // namespace hunch
