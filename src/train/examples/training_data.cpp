#include "train/examples/training_data.h"

#include <unordered_map>

#include "data/selection/inputs.h"
#include "data/store/game_codec.h"
#include "util/hash.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// Starts the fingerprint of a run that tells games apart by game_identity().
constexpr std::string_view kIdentityPrefix = "2:";

[[noreturn]] void fail_for_player(const std::string& player, const Counts& games_by_name) {
  constexpr size_t kListed = 8;
  std::vector<std::pair<std::string, uint64_t>> names(games_by_name.begin(), games_by_name.end());
  std::ranges::stable_sort(names, std::greater(), [](const auto& name) { return name.second; });
  std::string list;
  for (size_t i = 0; i < std::min(kListed, names.size()); ++i) {
    list +=
        fmt::format("{}{} ({})", i == 0 ? "" : ", ", names[i].first, with_commas(names[i].second));
  }
  fail("nobody called {} plays in these games; {}", quote(player),
       list.empty() ? "they name no players" : "the commonest names are " + list);
}

void require_player(const std::string& player, const std::deque<Dataset>& datasets) {
  Selection all;
  for (const Dataset& dataset : datasets) all.add(dataset, Filter(), {}, Part::All);
  Counts games_by_name;
  bool found = false;
  GameInfo info;
  all.for_each_record([&](std::string_view record) {
    decode_info(record, info);
    for (const std::string& name : info.players) {
      found = found || same_name(name, player);
      if (!name.empty()) ++games_by_name[name];
    }
  });
  if (!found) fail_for_player(player, games_by_name);
}

}  // namespace

TrainingData::TrainingData(const DataConfig& config, const fs::path& scratch, int threads,
                           bool from_copies, std::string_view stored_fingerprint,
                           const LabellingConfig& labelling)
    : from_copies_(from_copies),
      predates_identity_(!stored_fingerprint.empty() &&
                         !stored_fingerprint.starts_with(kIdentityPrefix)) {
  if (config.weights.empty() && !config.paths.empty())
    add_source(config.paths, 1, config, scratch, threads);
  for (size_t i = 0; i < config.weights.size(); ++i) {
    add_source({&config.paths[i], 1}, config.weights[i], config,
               fs::path(scratch).concat(fmt::format("-{}", i + 1)), threads);
  }
  if (labelling.is_on())
    add_games_to_label(labelling, config, fs::path(scratch).concat("-label"), threads);
  if (!config.test.empty()) use_test_set(config, fs::path(scratch).concat("-test"), threads);
  // Two datasets may hold the same game on different sides of their splits.
  if (datasets_.size() > 1) separate_validation(!config.test.empty());
}

void TrainingData::add_games_to_label(const LabellingConfig& labelling, DataConfig config,
                                      const fs::path& scratch, int threads) {
  double others = 0;
  for (const Source& source : train_) others += source.weight;
  const double weight = train_.empty() ? 1 : others * labelling.share / (1 - labelling.share);
  config.filter.labelled = false;
  add_source(labelling.games, weight, config, scratch, threads);
}

void TrainingData::draw_labels_from(LabelDraw train, LabelDraw validation) {
  train_.back().labels = std::move(train);
  if (validation) validation_.back().labels = std::move(validation);
}

void TrainingData::use_test_set(const DataConfig& config, const fs::path& scratch, int threads) {
  validation_.clear();
  Selection& test = validation_.emplace_back().selection;
  for (const Dataset* dataset : open(config.test, scratch, threads))
    test.add(*dataset, Filter(config.filter), {}, Part::All);
  if (test.positions() == 0)
    fail("nothing is left of the test set (filtered out: {})", format_counts(test.rejected()));
}

void TrainingData::separate_validation(bool is_test_set) {
  std::unordered_map<uint64_t, bool> trained_on;
  for (const Source& source : validation_) {
    source.selection.for_each_record(
        [&](std::string_view record) { trained_on[game_identity(record)] = false; });
  }
  if (trained_on.empty()) return;
  for (const Source& source : train_) {
    source.selection.for_each_record([&](std::string_view record) {
      if (const auto found = trained_on.find(game_identity(record)); found != trained_on.end())
        found->second = true;
    });
  }
  std::vector<Source> unseen = validation_;
  for (Source& source : unseen) {
    source.selection = source.selection.without(
        [&](std::string_view record) { return trained_on.at(game_identity(record)); });
  }
  const uint64_t games = total(validation_, &Selection::games);
  const uint64_t shared = games - total(unseen, &Selection::games);
  if (shared == 0) return;
  const std::string finding =
      fmt::format("{} of the {} {} games are also among the training data", with_commas(shared),
                  with_commas(games), is_test_set ? "test" : "validation");
  if (predates_identity_) {
    note(fmt::format("warning: {}; they stay, since this run has been validated on them so far",
                     finding));
    return;
  }
  if (is_test_set && 2 * shared > games) fail("{}; give a test set of other games", finding);
  note(finding + ", and are left out of validation");
  validation_ = std::move(unseen);
}

void TrainingData::keep_copies() {
  for (GamesCopy& copy : copies_) copy.keep();
}

std::string TrainingData::fingerprint() const {
  return fmt::format("{}{}", predates_identity_ ? "" : kIdentityPrefix, to_hex(hash_));
}

uint64_t total(std::span<const Source> sources, uint64_t (Selection::*count)() const) {
  uint64_t sum = 0;
  for (const Source& source : sources) sum += (source.selection.*count)();
  return sum;
}

std::vector<const Dataset*> TrainingData::open(std::span<const std::string> paths,
                                               const fs::path& scratch, int threads) {
  std::vector<fs::path> given(paths.begin(), paths.end());
  const bool copied = from_copies_ && GamesCopy::exists(scratch) &&
                      std::erase_if(given, std::not_fn(looks_like_dataset)) > 0;
  Inputs inputs = Inputs::resolve(given);
  if (copied) inputs.datasets.push_back(scratch);
  if (!inputs.files.empty()) {
    for (const fs::path& dataset : inputs.datasets) {
      if (fs::exists(scratch) && fs::equivalent(dataset, scratch)) {
        fail("the PGN files would be built over the dataset {}; choose another run folder",
             dataset.string());
      }
    }
    inputs.datasets.push_back(copies_.emplace_back(inputs.files, scratch, threads).path());
  }
  std::vector<const Dataset*> opened;
  opened.reserve(inputs.datasets.size());
  for (const fs::path& folder : inputs.datasets) opened.push_back(&datasets_.emplace_back(folder));
  if (copied || !inputs.files.empty()) built_.push_back(opened.back());
  return opened;
}

void TrainingData::add_source(std::span<const std::string> paths, double weight,
                              const DataConfig& config, const fs::path& scratch, int threads) {
  const Filter filter(config.filter);
  const GameHash sketch_hash = predates_identity_ ? GameHash::Bytes : GameHash::Identity;
  Selection& train = train_.emplace_back(Source{{}, weight, sketch_hash}).selection;
  Selection& validation = validation_.emplace_back(Source{{}, weight}).selection;
  for (const Dataset* opened : open(paths, scratch, threads)) {
    const Dataset& dataset = *opened;
    Split split = dataset.split();
    if (!config.split.empty()) split.by = config.split;
    if (!config.split.empty() || std::ranges::count(built_, opened) > 0)
      split.validation = config.validation;
    // This holds even if the run's games have been built anew since it began.
    if (predates_identity_) split.hash = GameHash::Bytes;
    train.add(dataset, filter, split, Part::Train);
    validation.add(dataset, filter, split, Part::Validation);
    hash_ = hash_bytes(to_text(write_settings(split)), hash_ ^ dataset.fingerprint());
    if (split.hash == GameHash::Identity) hash_ = hash_bytes(kIdentityPrefix, hash_);
    for (const Json& source : dataset.origin().value("sources", Json::array())) {
      if (std::ranges::find(sources_, source) == sources_.end()) sources_.push_back(source);
    }
  }

  if (train.positions() > 0) return;
  const std::string where = config.weights.empty() ? "" : " in " + paths[0];
  if (validation.games() == 0 && train.rejected().contains("unlabelled")) {
    fail(
        "this preset learns from an engine's labels, and there are none{}; make them with `hunch "
        "data label GAMES --all-moves -o LABELS`, or give the games as --label in place of --data",
        where);
  }
  if (!config.filter.player.empty()) require_player(config.filter.player, datasets_);
  fail("no game is left to train on{} ({} held out for validation; filtered out: {})", where,
       validation.games(), train.rejected().empty() ? "none" : format_counts(train.rejected()));
}

}  // namespace hunch
