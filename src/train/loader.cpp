#include "train/loader.h"

#include "model/think_time.h"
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
  const bool untimed = random.chance(config.time_control_dropout);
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

int result_class(Result result, Color mover) {
  if (result == Result::Unknown) return -1;
  return result == Result::Draw ? 1 : result == win_for(mover) ? 0 : 2;
}

}  // namespace

Loader::Loader(const Selection& selection, const Encoder& encoder, const RunConfig& config,
               uint64_t seed, bool training)
    : sampler_(selection, config.data, seed, training),
      encoder_(encoder),
      config_(config),
      seed_(seed),
      training_(training) {}

void Loader::append(uint64_t number, Examples& examples) const {
  thread_local GameRecord record;
  thread_local Game game;
  const int ply = sampler_.draw(number, record);

  Random random(seed_, number);
  Context context = record.context(ply);
  int history = ply;
  if (training_) {
    hide_context(config_.data, random, context);
    if (random.chance(config_.data.history_dropout)) {
      history = std::min(ply, random.chance(0.7) ? 0 : 1 + random.below(kLongestShortHistory));
    }
  }
  replay(record, ply, history, random.chance(0.5), game);

  const MoveList moves(game.position());
  const int played = moves.index_of(record.moves[ply]);
  if (played < 0) fail("the dataset holds an illegal move");
  examples.first_move.push_back(static_cast<int32_t>(examples.batch.sizes.moves));
  examples.played.push_back(examples.first_move.back() + played);
  examples.result.push_back(result_class(record.info.result, record.mover(ply)));
  const int ramp = config_.train.result_ramp_plies;
  examples.result_weight.push_back(std::min(
      1.0F, static_cast<float>(1 + record.start.ply() + ply) / static_cast<float>(1 + ramp)));
  for (int later = ply + 1; later <= ply + config_.model.future_plies; ++later) {
    const bool known = later < record.info.plies;
    const Move move = record.moves[known ? later : ply].relative_to(record.mover(ply));
    examples.future.push_back(known ? 64 * move.from() + move.to() : -1);
  }
  if (const auto seconds = record.think_seconds(ply)) {
    examples.timed.push_back(examples.played.back());
    examples.think_share.push_back(
        think_share(spread_out(*seconds, random), context, record.context(ply)));
  }
  encoder_.append(game, context, moves, examples.batch);
}

std::vector<Examples> Loader::load(uint64_t first, uint64_t count, ThreadPool& pool) const {
  const uint64_t size = config_.train.micro_batch;
  std::vector<Examples> batches((count + size - 1) / size);
  pool.for_each(batches.size(), [&](size_t index) {
    for (uint64_t i = index * size; i < std::min(count, (index + 1) * size); ++i) {
      append(first + i, batches[index]);
    }
  });
  return batches;
}

}  // namespace hunch
