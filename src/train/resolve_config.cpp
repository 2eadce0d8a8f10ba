// Checks a run's settings against each other, and against the machine.
#include <algorithm>

#include "train/board_start.h"
#include "train/cluster.h"
#include "train/config.h"
#include "train/growth.h"
#include "train/start.h"

namespace hunch {
namespace {

void settle_precision(TrainConfig& train) {
  const Cluster::Device device = train.is_native() ? Cluster::Device{.gpu = false, .bf16 = true}
                                                   : cluster().describe(train.device);
  const bool automatic = equals_ignoring_case(train.precision, "auto");
  if (automatic && device.gpu) train.precision = device.bf16 ? "bf16" : "fp16";
  if (!train.uses_fp16()) train.precision = train.uses_bf16() ? "bf16" : "fp32";
  if (train.uses_fp16() && train.is_native()) fail("train.precision = 'fp16' is for GPUs");
  if (train.uses_bf16() && !device.bf16)
    fail("this GPU has no bf16; set train.precision to 'fp16'");
}

void check_order(const RunConfig& config) {
  const DataConfig& data = config.data;
  if (!data.curriculum.empty())
    index_of_name("curriculum", data.curriculum, std::array<std::string_view, 1>{"depth"});
  if ((data.single_pass || !data.curriculum.empty()) && config.train.minutes > 0) {
    fail("data.{} needs a budget in steps or epochs",
         data.single_pass ? "single_pass" : "curriculum");
  }
  if (data.single_pass && (data.balance_ratings > 0 || data.oversample > 1 ||
                           data.fixed_plies > 0 || !data.filter.player.empty())) {
    fail(
        "data.single_pass does not go with settings that draw some positions in place of others: "
        "balance_ratings, oversample, fixed_plies and filter.player");
  }
}

void check_labelling(const RunConfig& config, const Encoder& encoder) {
  const LabellingConfig& labelling = config.labelling;
  if (!labelling.is_on()) return;
  if (config.data.single_pass || !config.data.curriculum.empty())
    fail("--label does not go with data.single_pass or data.curriculum");
  if (encoder.reads_whole_game()) fail("--label does not fit a model that reads whole games");
  if (labelling.buffer < labelling.reuse) fail("labelling.buffer must be at least labelling.reuse");
}

void check_mirror(const RunConfig& config, const Encoder& encoder, const Objective& objective) {
  if (config.data.mirror == 0) return;
  if (encoder.reads_whole_game()) fail("data.mirror does not fit a model that reads whole games");
  if (objective.reads_squares_of_record)
    fail("data.mirror does not go with model.future_plies or model.side_heads");
}

}  // namespace

RunConfig resolve_config(const Json& preset) {
  RunConfig config;
  read_settings(preset, config);
  TrainConfig& train = config.train;
  if (config.data.paths.empty() && !config.labelling.is_on())
    fail("no games to train on: give --data, or --label");
  if (train.steps == 0 && train.epochs == 0 && train.minutes == 0)
    fail("no budget: give --minutes or --steps");
  if (train.steps > 0) train.epochs = 0;
  if (train.steps > 0 || train.epochs > 0) train.minutes = 0;
  const std::vector<double>& weights = config.data.weights;
  if (!weights.empty() &&
      (weights.size() != config.data.paths.size() || std::ranges::min(weights) <= 0)) {
    fail("give a weight above 0 for each of the {} paths in --data", config.data.paths.size());
  }
  const double warmup_share = train.warmup_steps > 0 ? 0 : train.warmup;
  if (train.rate_schedule() == Schedule::Plateau && warmup_share + train.decay > 1)
    fail("train.warmup and train.decay add up to more than the budget");
  if (train.branch_step > 0 && train.steps <= train.branch_step)
    fail("a branch's budget is in steps, and must be above the {} it began with",
         train.branch_step);
  if (config.data.single_pass) config.data.opening_keep = 1;
  // The weights of a parent, and the best ones so far, must fit the network all through the run.
  if (!train.from.empty() || train.patience > 0) train.grow_at.clear();
  check_order(config);
  settle_precision(train);

  // Each of these throws on a bad setting, before any work is done.
  train.hidden_optimizer();
  stages_of(config);
  const Filter filter(config.data.filter);
  if (!config.data.split.empty()) Split{.by = config.data.split}.by_time();
  const auto encoder = make_encoder(config.model);
  const Objective objective(config.model, train.losses, *encoder);
  check_mirror(config, *encoder, objective);
  check_labelling(config, *encoder);
  if (train.board_start) check_board_start(config.model, *encoder);
  if (config.data.best_move_share > 0 && !encoder->row_per_move())
    fail("data.best_move_share is for a model that takes a pass for each move");
  frozen_parameters(train, objective.graph);
  return config;
}

}  // namespace hunch
