#include "train/examples/loader.h"

#include <numeric>
#include <ranges>

#include "model/heads/move_heads.h"
#include "model/think_time.h"
#include "train/examples/mirror.h"
#include "train/run_estimate.h"
#include "util/random.h"

namespace hunch {
namespace {

constexpr int kLongestShortHistory = 7;

/// Plays the game up to `ply`. `kept` of those moves stay as history, and the rest become the
/// start position, as when someone gives a FEN.
void replay(const GameRecord& record, int ply, int kept, bool counters, Game& game) {
  game.reset(record.start);
  for (int i = 0; i <= ply; ++i) {
    if (i == ply - kept && i > 0) {
      const Position start = game.position();
      game.reset(counters ? start : start.without_counters());
    }
    if (i < ply) game.play(record.moves[i]);
  }
}

void hide_context(const DataConfig& config, Random& random, Context& context) {
  const bool bullet = context.time_control && context.time_control->speed() <= Speed::Bullet;
  const bool untimed =
      random.chance(config.time_control_dropout) && (config.untimed_bullet || !bullet);
  if (untimed) context.time_control.reset();
  if (untimed || random.chance(config.clock_dropout))
    context.clock = context.opponent_clock = std::nullopt;
  if (random.chance(config.rating_dropout)) context.elo = context.opponent_elo = std::nullopt;
  if (config.lone_clock_share > 0 && context.clock && random.chance(config.lone_clock_share))
    context.time_control.reset();
}

/// Lichess gives whole seconds. Spreading them over what they may have been keeps the time head
/// from learning spikes, and from a zero, which a Beta distribution cannot fit. What a 0 gains, a 1
/// gives back, so the mean stays as measured.
double spread_out(double seconds, Random& random) {
  if (seconds != std::floor(seconds)) return seconds;
  if (seconds == 0) return std::lerp(0.02, 0.3, random.uniform());
  return seconds + random.uniform() - (seconds == 1 ? 0.6 : 0.5);
}

float think_share(double seconds, const Context& shown, const Context& known) {
  // Shown nothing about time, the head still learns a share of what the player really had.
  const Context& basis =
      shown.clock || shown.time_control ? shown : Context{.time_control = known.time_control};
  return static_cast<float>(std::clamp(seconds / think_scale(basis), 1e-5, 0.98));
}

void check_moves(const Position& position, std::optional<Move> target, const Label* label) {
  const auto legal = [&](Move move) { return position.is_legal(move); };
  if ((target && !legal(*target)) ||
      (label != nullptr && !std::ranges::all_of(label->moves, legal, &ScoredMove::move))) {
    fail("the dataset holds an illegal move");
  }
}

/// The encoder owns the batch's columns until a slice is whole.
void attach_targets(std::span<Column> targets, Examples& examples) {
  std::ranges::move(targets, std::back_inserter(examples.batch.columns));
}

constexpr uint64_t kSampleForRoom = 64;

/// Saves copying a large slice as it grows. The columns hold kSampleForRoom of its `examples`.
void make_room(std::span<Column> columns, uint64_t examples) {
  const auto room = [&](size_t size) { return size * examples / kSampleForRoom * 9 / 8; };
  for (Column& column : columns) {
    column.ints.reserve(room(column.ints.size()));
    column.floats.reserve(room(column.floats.size()));
  }
}

int slice_size(const RunConfig& config, const Encoder& encoder) {
  const TrainConfig& train = config.train;
  if (train.slice > 0) return std::min(train.slice, train.micro_batch);
  return train.is_native() ? native_slice(config, encoder) : train.micro_batch;
}

}  // namespace

Loader::Loader(std::span<const Source> sources, const Encoder& encoder, const RunConfig& config,
               const Objective& objective, uint64_t seed, bool training)
    : mixer_(sources, config.data, seed, training,
             [&objective, &encoder](const GameRecord& game, const Label* label) {
               return objective.learns_from(label) &&
                      (!encoder.reads_whole_game() || game.start.repeats(Position::start()));
             }),
      encoder_(encoder),
      config_(config),
      objective_(objective),
      slice_(slice_size(config, encoder)),
      seed_(seed),
      training_(training) {}

void Loader::append(const GameRecord& record, Sampler::Drawn drawn, uint64_t number,
                    Examples& examples, std::span<Column> targets) const {
  thread_local Game game;
  auto [ply, label] = drawn;

  Random random(seed_, number);
  Context context = config_.model.engine_trained ? Context{} : record.context(ply);
  if (!config_.model.engine_trained)
    context.result = record.own_result(ply).value_or(OwnResult::Draw);
  int history = ply;
  if (training_) {
    hide_context(config_.data, random, context);
    if (random.chance(config_.data.history_dropout) && !encoder_.reads_whole_game()) {
      history = std::min(ply, random.chance(0.7) ? 0 : 1 + random.below(kLongestShortHistory));
    }
  }
  replay(record, ply, history, random.chance(0.5), game);

  std::optional<Move> target = label == nullptr ? record.moves[ply] : move_to_learn(*label);
  check_moves(game.position(), target, label);
  Label image;
  const bool flipped =
      training_ && config_.data.mirror > 0 && random.chance(config_.data.mirror) && mirror(game);
  if (flipped) {
    if (target) target = target->mirrored();
    if (label != nullptr) label = &(image = mirrored(*label));
  }
  // With a pass for each move, an example is one of the scored moves.
  if (encoder_.row_per_move()) {
    const Move any = label->moves[random.below(static_cast<int>(label->moves.size()))].move;
    if (!training_ || !target || !random.chance(config_.data.best_move_share)) target = any;
  }
  const MoveList moves = encoder_.row_per_move() ? MoveList(*target) : MoveList(game.position());

  std::optional<float> share;
  if (const auto seconds = label == nullptr ? record.think_seconds(ply) : std::nullopt)
    share = think_share(spread_out(*seconds, random), context, record.context(ply));
  const TrainingPosition position = {.record = record,
                                     .ply = ply,
                                     .game = game,
                                     .moves = moves,
                                     .side = encoder_.point_of_view(game.position().turn()),
                                     .label = label,
                                     .move = target,
                                     .think_share = share,
                                     .row = static_cast<int32_t>(examples.batch.sizes.batch),
                                     .first_move = static_cast<int32_t>(examples.batch.sizes.moves),
                                     .mirrored = flipped};
  for (size_t i = 0; i < targets.size(); ++i) objective_.targets[i].append(position, targets[i]);

  examples.first_move.push_back(position.first_move);
  examples.played.push_back(target ? position.row_of(*target) : -1);
  if (label != nullptr) examples.depths += label->depth;
  if (config_.train.by_band && !training_)
    examples.bands.push_back(rating_band(record.info.elo[record.mover(ply)]));
  encoder_.append(game, context, moves, examples.batch);
}

std::vector<Examples> Loader::load_games(uint64_t first, uint64_t count, ThreadPool& pool) const {
  const Filter filter(config_.data.filter);
  std::vector<Examples> games(count);
  const auto load_game = [&](size_t index, bool from_any_ply) {
    thread_local GameRecord record;
    const Sampler::Drawn drawn = mixer_.draw(first + index, record);
    games[index].first_number = first + index;
    const auto kept = [&](int ply) {
      return filter.keeps_moves_of(record.info, record.mover(ply));
    };
    std::vector<Column> targets(objective_.targets.size());
    if (drawn.label != nullptr) {
      append(record, drawn, first + index, games[index], targets);
    } else if (from_any_ply || drawn.ply == (kept(0) ? 0 : 1)) {
      const int end =
          std::min(record.info.plies, std::max(encoder_.plies_of_game(), drawn.ply + 1));
      for (int ply = 0; ply < end; ++ply) {
        if (kept(ply)) append(record, {ply, nullptr}, first + index, games[index], targets);
      }
    }
    attach_targets(targets, games[index]);
  };
  const auto empty = [](const Examples& examples) { return examples.played.empty(); };
  pool.for_each(count, [&](size_t index) { load_game(index, false); });
  if (std::ranges::all_of(games, empty)) load_game(0, true);
  std::erase_if(games, empty);
  return games;
}

std::vector<Examples> Loader::load(uint64_t first, uint64_t count, ThreadPool& pool,
                                   const Ranks& ranks) const {
  const auto share_of = [&](uint64_t total) {
    return std::pair{total * ranks.rank / ranks.size, total * (ranks.rank + 1) / ranks.size};
  };
  if (encoder_.reads_whole_game()) {
    std::vector<Examples> games = load_games(first, count, pool);
    const auto [begin, end] = share_of(games.size());
    games.resize(end);
    games.erase(games.begin(), games.begin() + static_cast<ptrdiff_t>(begin));
    return games;
  }
  // Whole slices where there are enough, so that dropout falls as it would on one rank.
  const uint64_t size = std::clamp<uint64_t>((count + ranks.size - 1) / ranks.size, 1, slice_);
  const auto slices = share_of((count + size - 1) / size);
  std::vector<Examples> batches(slices.second - slices.first);
  pool.for_each(batches.size(), [&](size_t index) {
    const uint64_t start = (slices.first + index) * size;
    batches[index].first_number = first + start;
    std::vector<Column> targets(objective_.targets.size());
    const uint64_t end = std::min(count, start + size);
    for (uint64_t i = start; i < end; ++i) {
      if (i == start + kSampleForRoom) make_room(batches[index].batch.columns, end - start);
      thread_local GameRecord record;
      const uint64_t number = number_at(first + i);
      append(record, mixer_.draw(number, record), number, batches[index], targets);
    }
    attach_targets(targets, batches[index]);
  });
  return batches;
}

void Loader::require_single_pass(uint64_t first, uint64_t steps, uint64_t batch) const {
  if (const uint64_t examples = first + steps * batch; examples > mixer_.first_pass_length()) {
    fail(
        "this run takes {} positions, but only {} can be seen once each; give more data or fewer "
        "steps",
        with_commas(examples), with_commas(mixer_.first_pass_length()));
  }
  if (!encoder_.reads_whole_game()) return;
  // A load in which no game starts takes one out of turn, which then comes twice.
  GameRecord record;
  const auto brings_examples = [&](uint64_t number) {
    const Sampler::Drawn drawn = mixer_.draw(number, record);
    return drawn.label != nullptr || drawn.ply == 0;
  };
  for (uint64_t start = first; start < first + steps * batch; start += batch) {
    if (std::ranges::none_of(std::views::iota(start, start + batch), brings_examples)) {
      fail(
          "this model reads whole games, and a batch of {} positions is too small for each step to "
          "have a game of its own, as data.single_pass needs; raise train.batch",
          batch);
    }
  }
}

void Loader::order_by_depth(uint64_t count, ThreadPool& pool) {
  constexpr uint64_t kPiece = 4096;
  if (encoder_.reads_whole_game()) fail("a model that reads whole games can have no curriculum");
  if (count > UINT32_MAX) fail("a curriculum has at most {} examples", with_commas(UINT32_MAX));
  std::vector<uint8_t> depths(count);
  pool.for_each((count + kPiece - 1) / kPiece, [&](size_t piece) {
    GameRecord record;
    for (uint64_t i = piece * kPiece; i < std::min(count, (piece + 1) * kPiece); ++i) {
      const Label* label = mixer_.draw(i, record).label;
      depths[i] = label == nullptr ? 0 : std::clamp(label->depth, 0, Label::kExact);
    }
  });
  std::array<uint64_t, Label::kExact + 1> next{};
  for (const uint8_t depth : depths) ++next[depth];
  if (next[0] == count) fail("a curriculum by depth needs an engine's labels, and there are none");
  std::exclusive_scan(next.begin(), next.end(), next.begin(), uint64_t{0});
  order_.resize(count);
  for (uint64_t i = 0; i < count; ++i) order_[next[depths[i]]++] = i;
}

}  // namespace hunch
