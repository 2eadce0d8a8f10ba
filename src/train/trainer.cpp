// The training loop: the budget, the log and checkpoints.
#include <cmath>

#include "model/model.h"
#include "train/cluster.h"
#include "train/examples/prefetcher.h"
#include "train/examples/training_data.h"
#include "train/growth.h"
#include "train/labelling/live_labels.h"
#include "train/learning/learner.h"
#include "train/request.h"
#include "train/run/branch.h"
#include "train/run/checkpoint.h"
#include "train/run/metrics_log.h"
#include "train/run_estimate.h"
#include "train/start.h"
#include "train/validator.h"
#include "util/os/system.h"
#include "util/progress.h"
#include "util/sleep.h"

namespace hunch {
namespace {

/// Encoding takes under a quarter of the time that learning does.
constexpr int kLearnersPerLoader = 4;

constexpr std::string_view kBestPrefix = "best/";

/// By default, the ranks on one machine share out the cores that they have in common.
int threads_of_rank(int requested, const Ranks& ranks) {
  if (requested > 0 || ranks.local_size == 1) return thread_count(requested);
  const auto share = static_cast<int>(std::thread::hardware_concurrency()) / ranks.local_size;
  return std::clamp(share, 1, thread_count());
}

/// Each stage nests the one before it, and a model must stay within the limit on nesting.
Json latest_stages(Json training) {
  constexpr int kStagesKept = 20;
  Json* stage = &training;
  for (int kept = 1; stage->contains("/from/training"_json_pointer); ++kept) {
    if (kept < kStagesKept) {
      stage = &(*stage)["from"]["training"];
    } else {
      (*stage)["from"].erase("training");
    }
  }
  return training;
}

class Trainer {
 public:
  Trainer(const TrainRequest& request, const Ranks& ranks)
      : ranks_(ranks),
        folder_(request, ranks.writes()),
        config_(folder_.config()),
        recipe_(config_.train),
        pool_(threads_of_rank(request.threads, ranks)),
        checkpoint_(fs::exists(folder_.checkpoint())
                        ? std::optional(load_checkpoint(folder_.checkpoint()))
                        : std::nullopt),
        data_(config_.data, folder_.dataset(), pool_.size(), folder_.has_its_games(),
              checkpoint_ ? checkpoint_->run.data : "", config_.labelling),
        state_(checkpoint_ ? checkpoint_->run : RunState{}),
        staged_{stage().spec, config_.data, recipe_, config_.labelling},
        stage_end_(stage().end),
        encoder_(make_encoder(config_.model)),
        objective_(staged_.model, recipe_.losses, *encoder_),
        loader_(data_.train(), *encoder_, config_, objective_, recipe_.seed, true),
        model_(
            starting_model(staged_, *encoder_, objective_.graph, folder_.parent(), data_.train())),
        validator_(staged_, data_, *encoder_, objective_, pool_, ranks),
        steps_(recipe_.steps) {
    make_learner(std::exchange(model_.weights, {}));
    const bool single_pass = config_.data.single_pass;
    if (single_pass && !data_.predates_identity()) loader_.keep_distinct_positions();
    if (recipe_.epochs > 0) {
      // Of one player's games, half the positions are theirs.
      const double positions =
          static_cast<double>(loader_.positions()) / (config_.data.filter.player.empty() ? 1 : 2);
      const double steps = recipe_.epochs * positions / recipe_.batch;
      steps_ = static_cast<int64_t>(single_pass ? std::max(steps, 1.0) : std::ceil(steps));
    }
    if (single_pass) check_single_pass();
    if (!config_.data.curriculum.empty())
      loader_.order_by_depth(static_cast<uint64_t>(steps_) * recipe_.batch, pool_);
    if (config_.labelling.is_on()) labels_.emplace(staged_, data_, pool_, ranks);
    open_run();
  }

  Json run() {
    check_agreement();
    try {
      loop();
      if (!model_is_current()) save();
    } catch (const Diverged& error) {
      throw Diverged(fmt::format(
          "training stopped at step {}: {}. {}. Lower train.muon_lr and train.adam_lr{}",
          state_.step + 1, error.what(),
          saved_step_ > 0 ? fmt::format("The checkpoint from step {} is kept", saved_step_)
                          : "No checkpoint had been saved yet",
          saved_step_ > 0 ? " and resume with --change-settings" : " and start again"));
    }
    ranks_.leave();
    if (!ranks_.writes()) return {};
    if (!finished()) {
      fail("interrupted at step {}; the checkpoint is saved, and the same command resumes from it",
           state_.step);
    }
    Json summary = describe();
    summary.erase("config");
    summary.erase("from");
    summary["ranks"] = ranks_.size;
    summary["peak_memory_bytes"] = peak_memory();
    summary["model"] = folder_.model().string();
    return summary;
  }

 private:
  GrowthStage stage() const { return stage_at(config_, static_cast<double>(state_.positions)); }

  void make_learner(const Tensors& weights) {
    learner_.emplace(objective_, recipe_, weights, pool_, mup_factors(staged_, objective_.graph),
                     ranks_);
  }

  /// Goes on to the next stage's network, with all that has been learnt.
  void grow() {
    Tensors learnt = learner_->state();
    learner_.reset();
    stage_end_ = stage().end;
    model_.spec = staged_.model = stage().spec;
    objective_ = Objective(staged_.model, recipe_.losses, *encoder_);
    make_learner(first_weights(staged_, *encoder_, objective_.graph));
    learnt.merge(learner_->state());
    learner_->restore(learnt);
    note(fmt::format("step {}: the network grows to {} parameters", state_.step,
                     with_commas(objective_.graph.parameter_count())));
  }

  void check_single_pass() const {
    if (steps_ <= state_.step) return;
    const uint64_t steps_left = steps_ - state_.step;
    if (data_.predates_identity() &&
        state_.positions + steps_left * recipe_.batch <= loader_.positions()) {
      note("warning: this run keeps the order that it began with, which may repeat a position");
      return;
    }
    loader_.require_single_pass(state_.positions, steps_left, recipe_.batch);
  }

  void open_run() {
    state_.data = data_.fingerprint();
    if (checkpoint_) {
      const Checkpoint checkpoint = *std::exchange(checkpoint_, std::nullopt);
      if (checkpoint.run.data != state_.data) {
        const bool spare = !folder_.has_its_games() && GamesCopy::exists(folder_.dataset());
        fail("this run was started on other games; choose another folder, or {}",
             spare ? "leave out --data to go on with its copy of them" : "give the same --data");
      }
      learner_->restore(checkpoint.tensors);
      if (labels_) labels_->restore(checkpoint.labels);
      for (const auto& [name, tensor] : checkpoint.tensors) {
        if (name.starts_with(kBestPrefix)) best_[name.substr(kBestPrefix.size())] = tensor;
      }
      saved_step_ = resumed_step_ = state_.step;
      note(!finished() ? fmt::format("resuming from step {}", state_.step)
                       : fmt::format("the run had already finished, at step {}", state_.step));
    }
    catch_interrupts();
    if (!ranks_.writes()) return;
    data_.keep_copies();
    folder_.start();
    log_.emplace(folder_, state_.metrics_bytes);

    note(
        fmt::format("{} parameters in {} on {}; {} positions from {} games, and {} games "
                    "for validation",
                    with_commas(objective_.graph.parameter_count()), recipe_.precision, workers(),
                    with_commas(total(data_.train(), &Selection::positions)),
                    with_commas(total(data_.train(), &Selection::games)),
                    with_commas(total(data_.validation(), &Selection::games))));
    if (encoder_->reads_result())
      note("this model is told each game's true result, in validation too, which leaks the future");
  }

  std::string workers() const {
    const std::string each =
        recipe_.is_native() ? fmt::format("{} thread(s)", pool_.size()) : recipe_.device;
    return ranks_.size == 1 ? each : fmt::format("{} ranks with {} each", ranks_.size, each);
  }

  void check_agreement() const {
    const auto all = ranks_.gather(fmt::format("{} {}", state_.data, state_.step));
    if (std::ranges::count(all, all[0]) != ranks_.size)
      fail("the ranks see different games or checkpoints; they need a file system in common");
  }

  /// What every rank goes by, since their clocks and their signals differ.
  struct Verdict {
    double seconds;
    bool save;
    bool stop;
  };

  Verdict agree(Verdict own) const {
    const auto all = ranks_.gather(to_text(Json::array({own.seconds, own.save, own.stop})));
    const Json first = parse_json(all[0]);
    const auto stops = [](const std::string& text) { return parse_json(text)[2] == true; };
    return {first[0], first[1], std::ranges::any_of(all, stops)};
  }

  /// The share of the budget that is spent, or will be after `steps_ahead` more steps.
  double progress(double steps_ahead = 0) const {
    const auto steps = static_cast<double>(state_.step);
    if (steps_ > 0) return (steps + steps_ahead) / static_cast<double>(steps_);
    return state_.seconds * (1 + steps_ahead / std::max(steps, 1.0)) / (60 * recipe_.minutes);
  }

  /// Less than progress() where the network has yet to grow, since its steps will be slower.
  double share_of_time(const RunCost& cost) const {
    if (steps_ == 0) return progress();
    const auto done = static_cast<double>(state_.positions);
    const auto left = static_cast<double>((steps_ - state_.step) * recipe_.batch);
    return cost.work(done) / cost.work(done + left);
  }

  bool out_of_patience() const { return recipe_.patience > 0 && state_.stale >= recipe_.patience; }
  bool finished() const { return progress() >= 1 || out_of_patience(); }

  /// Labels what this step and those that are loaded meanwhile need. How many those are must not
  /// depend on the threads, since it decides which weights play. False after an interrupt.
  bool label_ahead(const Prefetcher& examples, int64_t steps_taken) {
    if (!labels_) return true;
    const int64_t steps = steps_taken + (recipe_.is_native() ? 1 : Prefetcher::kMostSteps);
    const uint64_t end = loader_.draws_of_last_source(state_.positions + steps * recipe_.batch);
    const uint64_t first = loader_.draws_of_last_source(state_.positions);
    if (labels_->is_prepared(first, end)) return true;
    examples.settle();
    return labels_->prepare(first, end, [&] { return learner_->averaged_weights(); });
  }

  std::unique_ptr<Prefetcher> make_prefetcher() {
    const auto load = [this, first = state_.positions](uint64_t step, ThreadPool& pool) {
      std::vector<Examples> batches =
          loader_.load(first + step * recipe_.batch, recipe_.batch, pool, ranks_);
      learner_->stage(batches, pool);
      return batches;
    };
    int threads = pool_.size();
    if (recipe_.is_native()) {
      // Where a step keeps every thread busy, a loader beside them would only hold one of them up.
      if (threads * recipe_.micro_batch * ranks_.size <= recipe_.batch)
        return std::make_unique<Prefetcher>(load, pool_);
      threads = (threads + kLearnersPerLoader - 1) / kLearnersPerLoader;
    }
    const bool one_step = labels_ && recipe_.is_native();
    return std::make_unique<Prefetcher>(
        load, threads, one_step ? threads : loader_.tasks_in(recipe_.batch, ranks_));
  }

  void loop() {
    if (finished()) return;
    const RunCost cost(config_);
    Progress bar("training", share_of_time(cost));
    const double seconds_before = state_.seconds;
    const Stopwatch running;
    Stopwatch since_saved;
    uint64_t validated_at = 0;
    std::unique_ptr<Prefetcher> examples = make_prefetcher();
    if (!label_ahead(*examples, 0)) return;
    examples->fill();
    for (bool stop = false; !finished() && !stop;) {
      const Stopwatch stepping;
      const std::vector<Examples> batches = examples->take();
      const double waited = stepping.seconds();
      if (!label_ahead(*examples, 1)) break;
      examples->fill();

      // The rate at the middle of the step, so that neither the first nor the last is wasted.
      const double rate = rate_factor(recipe_, progress(0.5), state_.step + 1);
      const double validations_due = std::floor(progress() * recipe_.validations);
      window_.metrics.add(learner_->train(batches, state_.step + 1, rate));
      ++state_.step;
      state_.positions += recipe_.batch;
      state_.rate = rate;
      if (static_cast<double>(state_.positions) >= stage_end_) {
        // Its threads use the learner and the objective.
        examples.reset();
        grow();
        examples = make_prefetcher();
        examples->fill();
      }
      const Verdict verdict =
          agree({seconds_before + running.seconds(),
                 since_saved.seconds() >= recipe_.checkpoint_seconds, interrupted()});
      state_.seconds = verdict.seconds;
      stop = verdict.stop;
      window_.positions += recipe_.batch;
      window_.seconds += stepping.seconds();
      window_.waited += waited;

      // A short run validates less often, so that most of its time goes into training.
      const bool worth_it = recipe_.patience > 0 || state_.positions - validated_at >=
                                                        uint64_t{4} * recipe_.validation_positions;
      const bool validating =
          progress() >= 1 ||
          (worth_it && std::floor(progress() * recipe_.validations) > validations_due);
      if (validating) validated_at = state_.positions;
      if (validating || state_.step == 1 || state_.step % recipe_.log_steps == 0)
        log(rate, validating);
      if (verdict.save || keeps_this_step()) {
        save();
        since_saved.restart();
      }
      bar.update(share_of_time(cost), status_);
    }
  }

  bool keeps_this_step() const {
    return recipe_.keep_every > 0 && state_.step % recipe_.keep_every == 0;
  }

  void log(double rate, bool validating) {
    const auto means = window_.metrics.means();
    const double speed = window_.positions / window_.seconds;
    Json line = {{"step", state_.step},           {"positions", state_.positions},
                 {"seconds", state_.seconds},     {"rate_factor", rate},
                 {"positions_per_second", speed}, {"data_wait_seconds", window_.waited}};
    line.update(means);
    if (labels_) line["labels"] = labels_->describe()["labels"];
    status_ = fmt::format("loss {:.3f}, {:.0f} pos/s", means.at("loss"), speed);
    window_ = {};
    if (const Json found = validating ? validate() : Json::object(); !found.empty())
      line["validation"] = found;
    if (log_) log_->add(line);
  }

  /// With patience, the validations are compared with each other, so all have the same positions.
  uint64_t positions_to_validate() const {
    const uint64_t many = recipe_.final_validation_positions;
    const bool last_of_long_run = progress() >= 1 && many > 0 && state_.positions >= 10 * many;
    return last_of_long_run && recipe_.patience == 0 ? many : recipe_.validation_positions;
  }

  Json validate() {
    auto means = validator_.measure(*learner_, positions_to_validate());
    if (means.empty()) return Json::object();
    note(fmt::format("step {}: validation {}", state_.step, Validator::in_words(means)));

    const bool watched = recipe_.patience > 0 && means.contains("loss");
    if (watched && means["loss"] >= state_.validation.value("loss", HUGE_VAL)) {
      if (++state_.stale == recipe_.patience) note("stopping early, with the best weights");
      return means;
    }
    state_.stale = 0;
    state_.validation = means;
    if (watched) best_ = learner_->averaged_weights();
    return means;
  }

  /// How the model was trained. It names no folder, since model files get passed around.
  Json describe() const {
    Json config = write_settings(config_);
    config.erase("model");
    config["data"].erase("paths");
    config["data"].erase("test");
    config["labelling"].erase("games");
    config["labelling"].erase("engine");
    if (!labels_) config.erase("labelling");
    config["train"].erase("from");
    config["train"].erase("puzzles");
    Json training = {{"steps", state_.step},
                     {"positions", state_.positions},
                     {"seconds", state_.seconds},
                     {"finished", finished()},
                     {"stopped_early", out_of_patience()},
                     {"games", total(data_.train(), &Selection::games)},
                     {"sources", data_.sources()},
                     {"validation", state_.validation},
                     {"config", config}};
    if (labels_) training["labelling"] = labels_->describe();
    if (const auto& parent = folder_.parent())
      training["from"] = {{"identity", parent->identity()},
                          {"training", latest_stages(parent->training)}};
    return training;
  }

  /// Then it is left as it is, since it may have been calibrated meanwhile.
  bool model_is_current() const {
    if (!ranks_.writes() || state_.step != resumed_step_) return false;
    try {
      const Json saved = load_model(folder_.model().string()).training;
      return saved.value("steps", Json()) == state_.step &&
             saved.value("finished", Json()) == finished();
    } catch (const Error&) {
      return false;
    }
  }

  void save() {
    // A model without a checkpoint would keep the run from resuming.
    if (!ranks_.writes() || state_.step == 0) return;
    model_.weights = best_.empty() ? learner_->averaged_weights() : best_;
    model_.training = describe();
    if (state_.step > saved_step_) {
      state_.metrics_bytes = log_->sync();
      Checkpoint checkpoint{state_, learner_->state()};
      if (labels_) checkpoint.labels = labels_->state();
      for (const auto& [name, tensor] : best_)
        checkpoint.tensors[std::string(kBestPrefix) + name] = tensor;
      if (keeps_this_step()) {
        create_folder(folder_.kept_checkpoint(state_.step).parent_path());
        save_checkpoint(checkpoint, folder_.kept_checkpoint(state_.step));
      }
      save_checkpoint(std::move(checkpoint), folder_.checkpoint());
      saved_step_ = state_.step;
    }
    save_model(model_, folder_.model());
  }

  /// The steps since the last line of the log.
  struct Window {
    Metrics metrics;
    double positions = 0;
    double seconds = 0;
    double waited = 0;
  };

  Ranks ranks_;
  RunFolder folder_;
  const RunConfig& config_;
  const TrainConfig& recipe_;
  ThreadPool pool_;
  std::optional<Checkpoint> checkpoint_;  ///< To resume from, until open_run() has taken it.
  TrainingData data_;
  RunState state_;
  RunConfig staged_;  ///< The settings, with the network of this stage.
  double stage_end_;
  std::unique_ptr<Encoder> encoder_;
  Objective objective_;
  Loader loader_;
  Model model_;  ///< As last saved.
  std::optional<Learner> learner_;
  Validator validator_;
  std::optional<LiveLabels> labels_;
  int64_t steps_;  ///< The budget, unless that is in minutes.
  Tensors best_;   ///< With patience: the weights with the lowest validation loss.
  int64_t resumed_step_ = -1;
  int64_t saved_step_ = 0;
  std::optional<MetricsLog> log_;
  Window window_;
  std::string status_;
};

/// The rank that writes goes first, and makes the folder and its dataset for the others.
Json train_on(const Ranks& ranks, const TrainRequest& request) {
  std::optional<Trainer> trainer;
  std::exception_ptr error;
  try {
    if (ranks.writes() && request.ranks > 0 && request.ranks != ranks.size)
      fail("--ranks is {}, but the launcher has started {}", request.ranks, ranks.size);
    if (ranks.writes() && !request.branch.empty()) start_branch(request);
    if (ranks.writes()) trainer.emplace(request, ranks);
  } catch (...) {
    error = std::current_exception();
  }
  if (!ranks.gather(error ? "failed" : "")[0].empty()) {
    ranks.leave();
    if (error) std::rethrow_exception(error);
    return {};
  }
  if (ranks.writes()) return trainer->run();
  try {
    return Trainer(request, ranks).run();
  } catch (const std::exception& own) {
    // If all have met the same fault, the first says so and the launcher ends the rest meanwhile.
    sleep_seconds(2);
    fail("rank {}: {}", ranks.rank, own.what());
  }
}

}  // namespace

Json train(const TrainRequest& request) {
  keep_freed_memory();
  if (request.alone) return train_on({}, request);
  const bool launching = request.ranks > 1 && !Ranks::launched();
  const Ranks ranks = launching ? Ranks() : Ranks::join();
  if ((launching || ranks.size > 1) &&
      std::ranges::count(request.data, "-") + std::ranges::count(request.label, "-") > 0)
    fail("several ranks cannot read games from standard input; build a dataset first");
  if (launching) {
    cluster().launch(request.ranks, request.arguments);
    return {};
  }
  const Silence silence(!ranks.writes());
  try {
    return train_on(ranks, request);
  } catch (const Error& error) {
    if (ranks.link == nullptr || !cluster().hand_back(error.what())) throw;
    return {};
  }
}

}  // namespace hunch
