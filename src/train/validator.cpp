#include "train/validator.h"

#include <fmt/ranges.h>

#include <cmath>

#include "eval/measures/measurements.h"
#include "eval/runner.h"
#include "play/policy.h"
#include "train/cluster.h"

namespace hunch {

Validator::Validator(const RunConfig& config, const TrainingData& data, const Encoder& encoder,
                     const Objective& objective, ThreadPool& pool, const Ranks& ranks)
    : config_(config),
      data_(data),
      encoder_(encoder),
      objective_(objective),
      pool_(pool),
      ranks_(ranks) {
  if (config.train.puzzles.empty() || !ranks.writes()) return;
  puzzles_ = draw_puzzles(
      {.inputs = {config.train.puzzles}, .filter = {}, .sample = {}, .threads = pool.size()},
      config.train.validation_puzzles);
}

Validator::Means Validator::measure(const Learner& learner, uint64_t positions) const {
  Means means = held_out_losses(learner, positions);
  if (puzzles_) means["puzzle_accuracy"] = puzzle_accuracy(learner);
  return means;
}

std::string Validator::in_words(const Means& means) {
  std::vector<std::string> parts;
  if (means.contains("loss")) parts.push_back(fmt::format("loss {:.4f}", means.at("loss")));
  if (means.contains("top1")) {
    parts.push_back(fmt::format("top-1 {:.1f}%, log loss {:.4f}", 100 * means.at("top1"),
                                means.at("policy_loss")));
  }
  if (means.contains("puzzle_accuracy"))
    parts.push_back(fmt::format("puzzles {:.1f}%", 100 * means.at("puzzle_accuracy")));
  return fmt::format("{}", fmt::join(parts, ", "));
}

Validator::Means Validator::held_out_losses(const Learner& learner, uint64_t positions) const {
  const uint64_t count =
      std::min<uint64_t>(positions, total(data_.validation(), &Selection::positions));
  if (count == 0) return {};
  const Loader loader(data_.validation(), encoder_, config_, objective_, 0, false);
  Metrics metrics;
  const uint64_t piece =
      uint64_t{16} * config_.train.micro_batch * (ranks_.size > 1 ? ranks_.size : pool_.size());
  for (uint64_t first = 0; first < count; first += piece)
    metrics.add(
        learner.evaluate(loader.load(first, std::min(piece, count - first), pool_, ranks_)));
  if (!std::isfinite(metrics.means().at("loss")))
    throw Diverged("the validation loss is NaN or infinite");
  return metrics.means();
}

double Validator::puzzle_accuracy(const Learner& learner) const {
  PredictorOptions options;
  if (const TrainConfig& train = config_.train; !equals_ignoring_case(train.device, "cpu")) {
    options.device = train.device;
    options.make_executor = cluster().executors_on(
        train.device, train.uses_fp16() ? std::nullopt : std::optional(train.arithmetic()));
  }
  Subjects subjects;
  subjects.models.push_back(
      make_predictor({config_.model, learner.averaged_weights()}, "run", options));
  const Measurement puzzles = measure_puzzles(subjects, *puzzles_, kDefaultElo);
  return run_measurement(puzzles, *puzzles_, pool_.size())
      .estimate(0, {0, 0}, puzzles.figures[0])
      ->value;
}

}  // namespace hunch
