// What a loss is written with. It is a few operations of the graph, so every back end runs it.
#pragma once

#include "model/losses/objective.h"

namespace hunch {

struct Loss {
  /// Of any shape. They are added up, so what has no target must be 0.
  Value values;
  /// Their sum divides that of the values in the metrics. Without them, each position counts 1.
  std::optional<Value> counts = {};
  double weight = 1;
  /// Multiplies the values in training, but not in the metrics.
  std::optional<Value> emphasis = {};
};

/// Adds losses to an Objective.
class Losses {
 public:
  Losses(const ModelSpec& spec, const LossSettings& settings, Objective& objective);

  Graph& graph() { return objective_.graph; }
  const ModelSpec& spec() const { return spec_; }
  const LossSettings& settings() const { return settings_; }

  /// An output of the network.
  Value output(std::string_view name) const;

  // Each of these adds an input, together with the function that appends one position's part of it.
  // That function is called from many threads, and outlives this object.

  Value targets(std::string_view name, Shape shape,
                std::function<void(const TrainingPosition&, std::vector<float>&)> append);
  /// [batch, 1].
  Value number_for_each(std::string_view name,
                        std::function<double(const TrainingPosition&)> number);
  /// Indices for Graph::gather().
  Value rows(std::string_view name, Shape shape,
             std::function<void(const TrainingPosition&, std::vector<int32_t>&)> append);

  /// Makes the labels that pass `test` worth drawing.
  void learn_from(bool (*test)(const Label&)) { objective_.label_tests.push_back(test); }

  /// Says that a target takes squares from the game's record.
  void read_squares_of_record() { objective_.reads_squares_of_record = true; }

  /// The metrics show it as `name`_loss.
  void add(std::string_view name, const Loss& loss);

  /// Adds the outputs of objective.h.
  void finish();

 private:
  const ModelSpec& spec_;
  const LossSettings& settings_;
  Objective& objective_;
  Value last_of_network_;
  std::optional<Value> ones_;
  std::vector<Value> weighted_;
  std::vector<Value> totals_;
};

Value subtract(Graph& graph, Value a, Value b);

/// For each element.
Value squared_error(Graph& graph, Value output, Value targets);

/// For each element: the cross-entropy between a chance and the sigmoid of a logit.
Value logistic_loss(Graph& graph, Value logits, Value chances);

inline constexpr int kNoClass = -1;

/// The cross-entropy of `logits` [batch, classes] or [batch, slots, classes], as [batch, slots].
/// `class_of` gives the right class for a position and a slot, or kNoClass.
Loss class_loss(Losses& losses, std::string_view name, Value logits,
                const std::function<int(const TrainingPosition&, int slot)>& class_of);

}  // namespace hunch
