#include "model/losses/losses.h"

#include <algorithm>

namespace hunch {

Losses::Losses(const ModelSpec& spec, const LossSettings& settings, Objective& objective)
    : spec_(spec),
      settings_(settings),
      objective_(objective),
      last_of_network_(static_cast<Value>(objective.graph.nodes().size()) - 1) {}

Value Losses::output(std::string_view name) const { return objective_.graph.output_value(name); }

Value Losses::targets(std::string_view name, Shape shape,
                      std::function<void(const TrainingPosition&, std::vector<float>&)> append) {
  objective_.targets.push_back(
      {std::string(name),
       [own = std::move(append)](const TrainingPosition& position, Column& column) {
         own(position, column.floats);
       }});
  return graph().add_input({fmt::format("target.{}", name), std::move(shape)});
}

Value Losses::number_for_each(std::string_view name,
                              std::function<double(const TrainingPosition&)> number) {
  return targets(
      name, {Axis::Batch, 1},
      [own = std::move(number)](const TrainingPosition& position, std::vector<float>& out) {
        out.push_back(static_cast<float>(own(position)));
      });
}

Value Losses::rows(std::string_view name, Shape shape,
                   std::function<void(const TrainingPosition&, std::vector<int32_t>&)> append) {
  objective_.targets.push_back(
      {std::string(name),
       [own = std::move(append)](const TrainingPosition& position, Column& column) {
         own(position, column.ints);
       }});
  return graph().add_input({fmt::format("target.{}", name), std::move(shape), true});
}

void Losses::add(std::string_view name, const Loss& loss) {
  if (!loss.counts && !ones_)
    ones_ = number_for_each("one", [](const TrainingPosition&) { return 1; });
  const Value sum = graph().sum(loss.values);
  const Value learnt =
      loss.emphasis ? graph().sum(graph().multiply(loss.values, *loss.emphasis)) : sum;
  weighted_.push_back(graph().scale(learnt, static_cast<float>(loss.weight)));
  totals_.push_back(sum);
  totals_.push_back(graph().sum(loss.counts ? *loss.counts : *ones_));
  objective_.losses.push_back(fmt::format("{}_loss", name));
}

void Losses::finish() {
  graph().output(kLossOutput, graph().sum(graph().concat(weighted_, 0)), true);
  graph().output(kTotalsOutput, graph().concat(totals_, 0), true);
  graph().mark_precise_after(last_of_network_);
}

Value subtract(Graph& graph, Value a, Value b) { return graph.add(a, graph.scale(b, -1)); }

Value squared_error(Graph& graph, Value output, Value targets) {
  const Value error = subtract(graph, output, targets);
  return graph.multiply(error, error);
}

Value logistic_loss(Graph& graph, Value logits, Value chances) {
  const Value product = graph.multiply(logits, chances);
  return subtract(graph, graph.activate(logits, Activation::Softplus), product);
}

Loss class_loss(Losses& losses, std::string_view name, Value logits,
                const std::function<int(const TrainingPosition&, int slot)>& class_of) {
  Graph& graph = losses.graph();
  const auto classes = static_cast<int32_t>(graph.width(logits));
  const auto slots = static_cast<int32_t>(row_count(graph.shape(logits), {.batch = 1}));
  const Shape shape = {Axis::Batch, slots};
  const Value right =
      losses.rows(name, shape, [=](const TrainingPosition& position, std::vector<int32_t>& out) {
        for (int slot = 0; slot < slots; ++slot)
          out.push_back((position.row * slots + slot) * classes +
                        std::max(0, class_of(position, slot)));
      });
  const Value known =
      losses.targets(fmt::format("{}.known", name), shape,
                     [=](const TrainingPosition& position, std::vector<float>& out) {
                       for (int slot = 0; slot < slots; ++slot)
                         out.push_back(class_of(position, slot) == kNoClass ? 0 : 1);
                     });
  const Value logs =
      graph.reshape(graph.log_softmax(logits), {Axis::Batch, int64_t{slots} * classes, 1});
  const Value picked = graph.reshape(graph.gather(logs, right), shape);
  return {graph.scale(graph.multiply(picked, known), -1), known};
}

}  // namespace hunch
