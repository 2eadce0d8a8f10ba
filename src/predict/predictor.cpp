#include "predict/predictor.h"

#include <algorithm>

namespace hunch {

void normalize_and_sort(std::span<MovePrediction> moves) {
  double sum = 0;
  for (const MovePrediction& move : moves) sum += move.p;
  for (MovePrediction& move : moves) move.p /= sum;
  std::ranges::sort(moves, [](const MovePrediction& a, const MovePrediction& b) {
    return a.p != b.p ? a.p > b.p : a.move.bits() < b.move.bits();
  });
}

}  // namespace hunch
