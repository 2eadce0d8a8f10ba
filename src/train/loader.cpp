#include "train/loader.h"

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
}

int result_class(Result result, Color mover) {
  if (result == Result::Unknown) return -1;
  return result == Result::Draw ? 1 : result == win_for(mover) ? 0 : 2;
}

}  // namespace

Loader::Loader(const Selection& selection, const Encoder& encoder, const RunConfig& config,
               uint64_t seed, bool augment)
    : selection_(selection), encoder_(encoder), config_(config), seed_(seed), augment_(augment) {}

void Loader::append(uint64_t number, Examples& examples) const {
  thread_local GameRecord record;
  thread_local Game game;
  const uint64_t size = selection_.positions();
  const uint64_t order = Random(~seed_, number / size).next();
  const int ply = selection_.read_position(shuffled_index(number % size, size, order), record);

  Random random(seed_, number);
  Context context = record.context(ply);
  int history = ply;
  if (augment_) {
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
  encoder_.append(game, context, moves, examples.batch);
}

std::vector<Examples> Loader::load(uint64_t first, uint64_t count, ThreadPool& pool) const {
  const uint64_t size = config_.train.micro_batch;
  std::vector<Examples> batches((count + size - 1) / size);
  pool.for_each(batches.size(), [&](size_t index) {
    for (uint64_t i = index * size; i < std::min(count, (index + 1) * size); ++i) {
      append(first + i, batches[index]);
      if ((first + i) % 256 == 0) selection_.limit_resident_pages();
    }
  });
  return batches;
}

}  // namespace hunch
