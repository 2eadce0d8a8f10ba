#include "train/labelling/live_labels.h"

#include <atomic>
#include <cmath>

#include "play/policy.h"
#include "util/os/system.h"

namespace hunch {
namespace {

constexpr const char* kProgressBlob = "labels/progress";
constexpr const char* kHeldOutBlob = "labels/held-out";
constexpr std::string_view kBatchBlobs = "labels/batch-";

GameLabeller make_labeller(const LabellingConfig& config) {
  return {{.top = config.top, .solve_endings = config.solve_endings},
          {.engine = config.engine, .nodes = config.nodes, .depth = config.depth, .cache = {}}};
}

}  // namespace

LiveLabels::LiveLabels(const RunConfig& config, TrainingData& data, ThreadPool& pool,
                       const Ranks& ranks)
    : config_(config),
      data_(data),
      pool_(pool),
      ranks_(ranks),
      labeller_(make_labeller(config.labelling)),
      buffer_(config.labelling.buffer, config.labelling.reuse, config.train.seed) {
  const LabelDraw held_out = [this](uint64_t number, GameRecord& game) {
    return held_out_->read(number % held_out_->size(), game);
  };
  // A test set takes the place of all held-out games, and brings its own labels.
  if (!config.data.test.empty()) held_out_.emplace();
  data.draw_labels_from(
      [this](uint64_t number, GameRecord& game) { return buffer_.draw(number, game); },
      held_out_ ? LabelDraw() : held_out);
}

bool LiveLabels::prepare(uint64_t first, uint64_t end, const std::function<Tensors()>& weights) {
  if (!held_out_ && !label_held_out_games()) return false;
  buffer_.release_before(first);
  while (buffer_.end() < end) {
    if (!add_round(weights())) return false;
  }
  return true;
}

bool LiveLabels::label_held_out_games() {
  // The same positions whatever the seed, as in every validation.
  PositionFinder finder(data_.validation().back().selection, 0, pool_);
  const double share = config_.data.paths.empty() ? 1 : config_.labelling.share;
  uint64_t cursor = 0;
  finder.add_from_games(std::max(1L, std::lround(share * config_.train.validation_positions)),
                        cursor);
  held_out_ = label(finder.stretches());
  return held_out_.has_value();
}

bool LiveLabels::add_round(const Tensors& weights) {
  const LabellingConfig& settings = config_.labelling;
  const size_t size = buffer_.next_size();
  const auto own = static_cast<size_t>(std::lround(settings.own_play * static_cast<double>(size)));
  PositionFinder finder(data_.train().back().selection, config_.train.seed, pool_);
  uint64_t cursor = cursor_;
  finder.add_from_games(size - own, cursor);
  if (own > 0) {
    finder.add_from_play(own, *make_predictor({config_.model, weights}, "run"),
                         settings.temperature, buffer_.next_round());
  }
  std::optional<LabelBatch> batch = label(finder.stretches());
  if (!batch) return false;
  if (batch->size() == 0) fail("the games that --label names have no position to label");
  buffer_.add(std::move(*batch));
  cursor_ = cursor;
  return true;
}

std::optional<LabelBatch> LiveLabels::label(std::span<const Stretch> stretches) {
  const size_t first = stretches.size() * ranks_.rank / ranks_.size;
  std::vector<std::string> records(stretches.size() * (ranks_.rank + 1) / ranks_.size - first);
  std::atomic<bool> whole = true;
  pool_.for_each(records.size(), [&](size_t i) {
    if (interrupted()) whole = false;
    if (!whole) return;
    const Stretch& stretch = stretches[first + i];
    GameRecord game = stretch.game;
    game.set_labels(RecordKind::Positions, labeller_.label(game, stretch.plies, stretch.wanted));
    LabelBatch::append_game(game, records[i]);
  });
  if (std::ranges::count(ranks_.gather(whole ? "" : "cut"), "cut") > 0) return std::nullopt;

  std::string own;
  for (const std::string& record : records) own += record;
  LabelBatch batch;
  for (const std::string& share : ranks_.gather(own)) batch.add(share);
  return batch;
}

Json LiveLabels::describe() const {
  return {{"engine", labeller_.description()}, {"labels", buffer_.labels_made()}};
}

LiveLabels::Blobs LiveLabels::state() const {
  Blobs blobs = {{kProgressBlob, to_text({{"cursor", cursor_}, {"sizes", buffer_.sizes()}})}};
  if (held_out_) blobs[kHeldOutBlob] = held_out_->bytes();
  size_t place = 0;
  for (const LabelBatch& batch : buffer_.batches())
    blobs[fmt::format("{}{:06}", kBatchBlobs, place++)] = batch.bytes();
  return blobs;
}

void LiveLabels::restore(const Blobs& blobs) {
  if (!blobs.contains(kProgressBlob)) fail("the checkpoint has no labels to go on with");
  std::deque<LabelBatch> batches;
  for (const auto& [name, bytes] : blobs) {
    if (name == kHeldOutBlob) held_out_.emplace().add(bytes);
    if (name.starts_with(kBatchBlobs)) batches.emplace_back().add(bytes);
  }
  const Json progress = parse_json(blobs.at(kProgressBlob));
  cursor_ = progress.at("cursor");
  buffer_.restore(progress.at("sizes"), std::move(batches));
}

}  // namespace hunch
