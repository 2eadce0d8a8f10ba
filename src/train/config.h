#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/filter.h"
#include "data/split.h"
#include "model/spec.h"

namespace hunch {

struct DataConfig {
  std::vector<std::string> paths;
  std::string split;
  double validation = 0.01;
  FilterSettings filter;
  double history_dropout = 0.05;
  double clock_dropout = 0.2;
  double time_control_dropout = 0.1;
  double rating_dropout = 0.01;

  void fields(auto&& field) {
    field("paths", paths, "Datasets, PGN files and folders of PGN files");
    field("split", split, "'hash' or 'time'; empty to keep each dataset's own split");
    field("validation", validation, "Share of games held out, with a split or with PGN files",
          Range{0, 0.99});
    field("filter", filter, "Which games to use");
    field("history_dropout", history_dropout,
          "Share of positions shown with few or no earlier moves", Range{0, 1});
    field("clock_dropout", clock_dropout, "Share shown without clocks", Range{0, 1});
    field("time_control_dropout", time_control_dropout,
          "Share shown without time control or clocks", Range{0, 1});
    field("rating_dropout", rating_dropout, "Share shown without ratings", Range{0, 1});
  }
};

struct TrainConfig {
  int64_t seed = 0;
  int64_t steps = 0;
  double minutes = 0;
  int batch = 256;
  int micro_batch = 128;
  std::string precision = "auto";
  std::string optimizer = "muon";
  double muon_lr = 0.003;
  double adam_lr = 0.004;
  double weight_decay = 0.01;
  double clip = 1;
  double warmup = 0.02;
  double decay = 0.7;
  double ema = 0.999;
  double result_weight = 0.2;
  int log_steps = 50;
  int validations = 10;
  int validation_positions = 8192;
  double checkpoint_seconds = 120;

  void fields(auto&& field) {
    field("seed", seed, "Of the first weights, the order of positions and dropout",
          Range{0, 0x1p53});
    field("steps", steps, "The budget in steps; 0 to go by minutes", Range{0, 1e12});
    field("minutes", minutes, "The budget in wall-clock minutes");
    field("batch", batch, "Positions a step", Range{1, 1 << 20});
    field("micro_batch", micro_batch, "Positions that one thread works on at once",
          Range{1, 1 << 20});
    field("precision", precision, "'bf16', 'fp32', or 'auto' for bf16 where the CPU has it");
    field("optimizer", optimizer,
          "For hidden matrices: 'muon' or 'adamw'. The rest always use AdamW");
    field("muon_lr", muon_lr, "Muon's peak rate", Range{0, 1e38});
    field("adam_lr", adam_lr, "AdamW's peak rate", Range{0, 1e38});
    field("weight_decay", weight_decay, "On hidden matrices");
    field("clip", clip, "The largest gradient norm; 0 for no clipping");
    field("warmup", warmup, "Share of the budget in which the rate rises", Range{0, 1});
    field("decay", decay, "Share of the budget in which it falls to zero", Range{0, 1});
    field("ema", ema, "Decay per step of the averaged weights; 0 for no averaging",
          Range{0, 0.999999});
    field("result_weight", result_weight, "Of the result loss, beside the policy's 1");
    field("log_steps", log_steps, "Steps between lines of metrics.jsonl", Range{1});
    field("validations", validations, "How often to validate over the whole budget", Range{1});
    field("validation_positions", validation_positions, "Positions in each validation");
    field("checkpoint_seconds", checkpoint_seconds, "Seconds between checkpoints");
  }

  /// These are Errors if the setting has an unknown name.
  bool uses_bf16() const;
  bool uses_muon() const;
};

/// A whole preset.
struct RunConfig {
  ModelSpec model;
  DataConfig data;
  TrainConfig train;

  void fields(auto&& field) {
    field("model", model, "The architecture");
    field("data", data, "The games");
    field("train", train, "The recipe");
  }
};

/// Reads a preset, checks it, and settles what it leaves to the machine.
RunConfig resolve_config(const Json& preset);

/// The learning rate, as a share of its peak, when `progress` of the budget is spent.
double rate_factor(const TrainConfig& config, double progress);

}  // namespace hunch
