#include "model/losses/objective.h"

#include <algorithm>

#include "model/family.h"
#include "model/heads/game_heads.h"
#include "model/heads/move_heads.h"
#include "model/network.h"

namespace hunch {

Objective::Objective(const ModelSpec& spec, const LossSettings& settings, const Encoder& encoder)
    : graph(build_network(spec, encoder)) {
  Losses all(spec, settings, *this);
  add_move_losses(all);
  for (const auto& [name, head] : heads_of(spec)) {
    Loss loss = head->loss(all, all.output(name));
    if (head->wanted == nullptr) {
      const size_t place = std::ranges::find(spec.side_heads, name) - spec.side_heads.begin();
      if (place < settings.side_weights.size()) loss.weight *= settings.side_weights[place];
      reads_squares_of_record = true;
    }
    all.add(name, loss);
  }
  if (graph.find_output(kResultOutput))
    all.add("result", result_loss(all, all.output(kResultOutput)));
  if (graph.find_output(kTimeOutput)) all.add("time", time_loss(all, all.output(kTimeOutput)));
  all.finish();
}

bool Objective::learns_from(const Label* label) const {
  if (label == nullptr) return graph.find_output(kPolicyOutput).has_value();
  return std::ranges::any_of(label_tests, [&](const auto test) { return test(*label); });
}

}  // namespace hunch
