#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/selection/filter.h"
#include "data/selection/split.h"
#include "graph/executor.h"
#include "model/losses/settings.h"
#include "model/spec.h"

namespace hunch {

struct DataConfig {
  std::vector<std::string> paths;
  std::vector<double> weights;
  std::string split;
  double validation = 0.01;
  FilterSettings filter;
  double history_dropout = 0.05;
  double clock_dropout = 0.2;
  double time_control_dropout = 0.1;
  double lone_clock_share = 0;
  double rating_dropout = 0.01;
  double balance_ratings = 0;
  double oversample = 1;
  int oversample_min_elo = 2000;
  int oversample_max_elo = kHighestRating;
  double opening_keep = 1;
  int opening_plies = 16;
  int fixed_plies = 0;
  std::vector<std::string> test;
  std::string curriculum;
  bool single_pass = false;
  double mirror = 0;
  bool untimed_bullet = true;
  double best_move_share = 0;

  void fields(auto&& field) {
    field("paths", paths, "Datasets, and files or folders that `data build` reads");
    field("weights", weights, "Each path's share of the examples; empty to pool them");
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
    field("lone_clock_share", lone_clock_share, "Share shown with clocks but no time control",
          Range{0, 1});
    field("balance_ratings", balance_ratings,
          "1 draws each rating band equally often; 0 as they come", Range{0, 1});
    field("oversample", oversample, "How many times as often to draw the range below",
          Range{1, 100});
    field("oversample_min_elo", oversample_min_elo, "Of the mover");
    field("oversample_max_elo", oversample_max_elo, "Of the mover");
    field("opening_keep", opening_keep,
          "Share of first moves to keep; it rises to 1 over opening_plies", Range{0, 1});
    field("opening_plies", opening_plies, "How long the opening is", Range{1});
    field("fixed_plies", fixed_plies, "Use only this many positions of each game; 0 for all");
    field("test", test, "Validate on these, in place of the games that are held out");
    field("curriculum", curriculum, "'depth' puts shallow labels first; empty for a shuffle");
    field("single_pass", single_pass, "Refuse a run that would see a position twice");
    field("mirror", mirror, "Share shown with left and right changed over, where nobody can castle",
          Range{0, 1});
    field("untimed_bullet", untimed_bullet, "Show bullet games without their time control too");
    field("best_move_share", best_move_share,
          "Where an example is one move: the share that take the best, and not any", Range{0, 1});
  }
};

/// Labels that an engine makes during the run.
struct LabellingConfig {
  std::vector<std::string> games;
  double share = 0.75;
  double own_play = 0.33;
  double temperature = 1;
  int buffer = 100'000;
  int reuse = 4;
  int top = 3;
  bool solve_endings = true;
  int nodes = 0;
  int depth = 0;
  std::string engine;

  bool is_on() const { return !games.empty(); }

  void fields(auto&& field) {
    field("games", games, "Datasets or files whose positions are labelled; empty for none");
    field("share", share, "Of the examples, if data.paths gives the rest", Range{0.01, 0.99});
    field("own_play", own_play, "Share of the labels that go to positions of the model's own play",
          Range{0, 1});
    field("temperature", temperature, "Of that play; 0 for its first move", Range{0, 100});
    field("buffer", buffer, "The most labels that are kept at a time", Range{16, 1e8});
    field("reuse", reuse, "How often each label is learnt from", Range{1, 1000});
    field("top", top,
          "Moves that are searched in full, with a glance at the rest; 0 for the best alone",
          Range{0, 256});
    field("solve_endings", solve_endings, "Give positions with three men their exact labels");
    field("nodes", nodes, "A search's size; 0 for that of `hunch data label`");
    field("depth", depth, "Search to this depth instead", Range{0, 200});
    field("engine", engine, "A UCI engine to use in place of the installed Stockfish");
  }
};

enum class Optimizer : uint8_t { Muon, Aurora, AdamW };

enum class Schedule : uint8_t { Plateau, Cosine, Vaswani };

struct TrainConfig {
  std::string from;
  bool board_start = false;
  std::vector<std::string> freeze;
  std::string grow = "depth";
  std::vector<double> grow_at;
  int64_t seed = 0;
  int64_t steps = 0;
  double epochs = 0;
  double minutes = 0;
  int batch = 256;
  int micro_batch = 128;
  std::string precision = "auto";
  std::string optimizer = "muon";
  double muon_lr = 0.003;
  double adam_lr = 0.004;
  double weight_decay = 0.01;
  double table_decay = 0;
  double clip = 1;
  std::string schedule = "plateau";
  int warmup_steps = 0;
  double warmup = 0.02;
  double decay = 0.7;
  double ema = 0.999;
  LossSettings losses;
  int patience = 0;
  std::string puzzles;
  int validation_puzzles = 1000;
  int log_steps = 50;
  int validations = 10;
  int validation_positions = 8192;
  int final_validation_positions = 0;
  double checkpoint_seconds = 120;
  double adam_beta2 = 0.99;
  double final_rate = 0;
  std::string backend = "native";
  int slice = 0;
  std::string device = "cpu";
  int base_width = 0;
  bool by_band = false;
  int64_t keep_every = 0;
  int64_t branch_step = 0;
  double branch_rate = 1;

  void fields(auto&& field) {
    field("from", from, "A model to start from");
    field("board_start", board_start,
          "For plain tokens: first weights that know the board's shape");
    field("freeze", freeze, "Parts to leave as they are: trunk, policy, blocks.0, ...");
    field("grow", grow, "The kind of block that joins late: 'depth', or a setting NAME_blocks");
    field("grow_at", grow_at, "For each block that joins late, the positions learnt from by then");
    field("seed", seed, "Of the first weights, the order of positions and dropout",
          Range{0, 0x1p53});
    field("steps", steps, "The budget in steps", Range{0, 1e12});
    field("epochs", epochs, "Without steps, the budget in passes over the data", Range{0, 1e6});
    field("minutes", minutes, "Without either, the budget in wall-clock minutes");
    field("batch", batch, "Positions a step", Range{1, 1 << 20});
    field("micro_batch", micro_batch, "Positions whose gradients one thread adds up",
          Range{1, 1 << 20});
    field("precision", precision,
          "'bf16', 'fp32', 'fp16' on a GPU, or 'auto' for bf16 where there is");
    field("optimizer", optimizer,
          "For hidden matrices: 'muon', 'aurora' or 'adamw'. The rest always use AdamW");
    field("muon_lr", muon_lr, "The peak rate of Muon or Aurora", Range{0, 1e38});
    field("adam_lr", adam_lr, "AdamW's peak rate", Range{0, 1e38});
    field("weight_decay", weight_decay, "On hidden matrices");
    field("table_decay", table_decay, "On every other matrix, such as the tables of features");
    field("clip", clip, "The largest gradient norm; 0 for no clipping");
    field("schedule", schedule, "After the warm-up: 'plateau' then a fall, 'cosine', or 'vaswani'");
    field("warmup_steps", warmup_steps, "The warm-up in steps, in place of a share");
    field("warmup", warmup, "Share of the budget in which the rate rises", Range{0, 1});
    field("decay", decay, "Share of the budget in which it falls", Range{0, 1});
    field("ema", ema, "Decay per step of the averaged weights; 0 for no averaging",
          Range{0, 0.999999});
    losses.fields(field);
    field("patience", patience,
          "Stop after this many validations without a new best, and keep the best; 0 never");
    field("puzzles", puzzles, "A file of puzzles to try at each validation");
    field("validation_puzzles", validation_puzzles, "How many of them; 0 for all");
    field("log_steps", log_steps, "Steps between lines of metrics.jsonl", Range{1});
    field("validations", validations, "How often to validate over the whole budget", Range{1});
    field("validation_positions", validation_positions, "Positions in each validation");
    field("final_validation_positions", final_validation_positions,
          "Those of the last, in a run that has learnt from ten times as many; 0 for the same");
    field("checkpoint_seconds", checkpoint_seconds, "Seconds between checkpoints");
    field("adam_beta2", adam_beta2, "Decay of AdamW's second moment", Range{0, 0.999999});
    field("final_rate", final_rate, "The share of its peak that the rate falls to", Range{0, 1});
    field("backend", backend, "'native' for Hunch's own passes and optimisers, or 'libtorch'");
    field("slice", slice, "Positions in one pass; 0 for what suits the model");
    field("device", device, "'cpu', 'cuda', 'cuda:N', or 'libtorch' for the GPU's code on the CPU");
    field("base_width", base_width, "Width-muP from this width; 0 for none", Range{0, 8192});
    field("by_band", by_band, "Validate each rating band on its own too");
    field("keep_every", keep_every, "Keep a checkpoint every this many steps; 0 for none",
          Range{0, 1e12});
    field("branch_step", branch_step, "The step at which a branch starts to decay", Range{0, 1e12});
    field("branch_rate", branch_rate, "The share of the peak rate that it had", Range{0, 1});
  }

  /// These are Errors if the setting has an unknown name.
  bool uses_bf16() const;
  bool uses_fp16() const { return equals_ignoring_case(precision, "fp16"); }
  Precision arithmetic() const { return uses_bf16() ? Precision::Bf16 : Precision::Fp32; }
  /// Whether Hunch's own kernels take the steps. Otherwise LibTorch does, on `device`.
  bool is_native() const;
  Optimizer hidden_optimizer() const;
  Schedule rate_schedule() const;
};

/// A whole preset.
struct RunConfig {
  ModelSpec model;
  DataConfig data;
  TrainConfig train;
  LabellingConfig labelling = {};

  void fields(auto&& field) {
    field("model", model, "The architecture");
    field("data", data, "The games");
    field("labelling", labelling, "Labels that are made during the run");
    field("train", train, "The recipe");
  }
};

/// Reads a preset, checks it, and settles what it leaves to the machine.
RunConfig resolve_config(const Json& preset);

/// The learning rate, as a share of its peak, when `progress` of the budget is spent, at `step`.
double rate_factor(const TrainConfig& config, double progress, int64_t step = 1);

}  // namespace hunch
