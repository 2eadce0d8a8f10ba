// Athena: a pass over a FEN and one move gives that move's value, as a class.
#include <algorithm>

#include "families/athena/fen_encoder.h"
#include "families/athena/value_bins.h"
#include "model/family.h"
#include "model/layers.h"

namespace hunch {
namespace {

struct AthenaLossSettings {
  double hl_gauss = 0;

  void fields(auto&& field) {
    field("hl_gauss", hl_gauss, "The deviation of a value's target, in bins; 0 is one-hot",
          Range{0, 1000});
  }
};

/// Logits of ValueBins' classes.
class BinnedValues : public ActionValues {
 public:
  explicit BinnedValues(const AthenaSettings& settings) : bins_(settings) {}

  std::string_view output() const override { return "value_bins"; }

  Value build(Graph& graph, Value hidden) const override {
    return dense(graph, "action_values.bins", hidden, bins_.size(), Role::Logits);
  }

  void append_target(const LabelScore& score, const LossSettings& settings,
                     std::vector<float>& out) const override {
    bins_.append_target(score, settings.parts.get<AthenaLossSettings>().hl_gauss, out);
  }

  /// The cross-entropy.
  Value loss(Graph& graph, Value output, Value targets) const override {
    return graph.scale(graph.sum(graph.multiply(graph.log_softmax(output), targets), 1), -1);
  }

  Reading read(std::span<const float> row) const override {
    const double worth = bins_.worth(row);
    return {std::clamp(worth, 0.0, 1.0), worth};
  }

 private:
  ValueBins bins_;
};

std::unique_ptr<ActionValues> make_binned_values(const ModelSpec& spec) {
  return std::make_unique<BinnedValues>(spec.parts.get<AthenaSettings>());
}

const bool kAthena = add_family({.settings = settings_of<AthenaSettings>(),
                                 .loss_settings = settings_of<AthenaLossSettings>(),
                                 .encoders = {{"fen", make_fen_encoder}},
                                 .action_values = {{"bins", make_binned_values}}});

}  // namespace
}  // namespace hunch
