#include "predict/illegal_mass.h"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "model/family.h"
#include "runtime/kernels/kernels.h"

namespace hunch {
namespace {

constexpr size_t kMostClasses = 64 * 64;

}  // namespace

IllegalMassReader::IllegalMassReader(const ModelSpec& spec, const Graph& graph) {
  for (const MovePart& part : policy_heads().at(spec.policy).parts) {
    const size_t output = *graph.find_output(part.output);
    parts_.push_back({output, static_cast<size_t>(graph.input(part.rows)),
                      static_cast<size_t>(graph.width(graph.outputs()[output].value))});
  }
  size_t classes = 1;
  for (const Part& part : parts_) classes *= part.classes;
  if (classes > kMostClasses) fail("a policy's parts may have {} classes together", kMostClasses);
}

std::optional<IllegalMass> IllegalMassReader::read(const Batch& batch, const Outputs& outputs,
                                                   size_t row, size_t first_move,
                                                   size_t moves) const {
  if (parts_.empty()) return std::nullopt;
  static const Kernels& kernels = default_kernels();
  std::array<float, kMostClasses> storage;
  float* logs = storage.data();
  float highest = 0;
  for (const Part& part : parts_) {
    highest +=
        kernels.log_softmax(outputs[part.output].data() + row * part.classes, part.classes, logs);
    logs += part.classes;
  }

  IllegalMass illegal = {1, true};
  std::bitset<kMostClasses> counted;  // Promotions can share their classes.
  for (size_t move = first_move; move < first_move + moves; ++move) {
    size_t joint = 0;
    float log = 0;
    logs = storage.data();
    for (const Part& part : parts_) {
      const size_t index = batch.columns[part.column].ints[move] - row * part.classes;
      joint = joint * part.classes + index;
      log += logs[index];
      logs += part.classes;
    }
    if (!counted[joint]) illegal.mass -= std::exp(double{log});
    counted[joint] = true;
    if (log >= highest) illegal.on_top = false;
  }
  illegal.mass = std::max(illegal.mass, 0.0);
  return illegal;
}

}  // namespace hunch
