#pragma once

#include <deque>
#include <string>

#include "train/examples/games_copy.h"
#include "train/examples/mixer.h"

namespace hunch {

/// The games of a run, filtered and split.
class TrainingData {
 public:
  /// Files among the inputs are first built into a GamesCopy at `scratch`. With `from_copies`, one
  /// that is there stands for them, though they have changed or gone. An Error if no game is left
  /// to train on. A run that resumes gives the fingerprint() that it stored.
  TrainingData(const DataConfig& config, const fs::path& scratch, int threads,
               bool from_copies = false, std::string_view stored_fingerprint = {},
               const LabellingConfig& labelling = {});

  /// Says where the examples of the games to label come from.
  void draw_labels_from(LabelDraw train, LabelDraw validation);

  /// Lets what was built take the place of earlier copies, and outlast this object.
  void keep_copies();

  /// One source for each path if the paths have weights, and else one for all. Any games to label
  /// are the last.
  std::span<const Source> train() const { return train_; }
  std::span<const Source> validation() const { return validation_; }

  /// Whether the run was started before games were told apart by game_identity(). It then keeps the
  /// split, the validation games and the order of examples that it began with.
  bool predates_identity() const { return predates_identity_; }

  /// Changes whenever the games or their split do.
  std::string fingerprint() const;

  /// The names of the files that the games came from.
  const Json& sources() const { return sources_; }

 private:
  /// Those that a list of paths stands for, with its files built at `scratch`.
  std::vector<const Dataset*> open(std::span<const std::string> paths, const fs::path& scratch,
                                   int threads);
  void add_games_to_label(const LabellingConfig& labelling, DataConfig config,
                          const fs::path& scratch, int threads);
  void use_test_set(const DataConfig& config, const fs::path& scratch, int threads);
  /// Takes the games that are trained on out of the validation games, and says how many they are.
  void separate_validation(bool is_test_set);
  void add_source(std::span<const std::string> paths, double weight, const DataConfig& config,
                  const fs::path& scratch, int threads);

  bool from_copies_;
  bool predates_identity_;
  std::deque<GamesCopy> copies_;
  std::deque<Dataset> datasets_;
  std::vector<const Dataset*> built_;  ///< From files, and so without a split of their own.
  std::vector<Source> train_;
  std::vector<Source> validation_;
  uint64_t hash_ = 0;
  Json sources_ = Json::array();
};

/// The sum of Selection::games or Selection::positions.
uint64_t total(std::span<const Source> sources, uint64_t (Selection::*count)() const);

}  // namespace hunch
