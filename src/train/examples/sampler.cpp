#include "train/examples/sampler.h"

#include <cmath>

#include "data/store/game_codec.h"
#include "util/hash.h"
#include "util/random.h"

namespace hunch {

Sampler::Sampler(const Selection& selection, const DataConfig& config, uint64_t seed, bool weighted,
                 Wanted wanted)
    : selection_(selection),
      config_(config),
      filter_(config.filter),
      seed_(seed),
      weighted_(weighted),
      wanted_(std::move(wanted)) {
  // A band under this share of the data is raised no further than one of that share, or its few
  // games would be learnt by heart.
  constexpr double kSmallestShare = 0.01;
  double smallest = 1;
  for (size_t band = 0; band < band_weights_.size(); ++band) {
    const auto share = static_cast<double>(selection.positions_by_band()[band]) /
                       static_cast<double>(selection.positions());
    band_weights_[band] = std::max(share, kSmallestShare);
    if (share > 0) smallest = std::min(smallest, band_weights_[band]);
  }
  for (double& weight : band_weights_) weight = std::pow(smallest / weight, config.balance_ratings);
}

double Sampler::weight_of_side(const GameInfo& info, Color side) const {
  if (!filter_.keeps_moves_of(info, side)) return 0;
  if (!weighted_) return 1;
  const auto elo = info.elo[side];
  const bool favoured =
      elo && *elo >= config_.oversample_min_elo && *elo <= config_.oversample_max_elo;
  return band_weights_[rating_band(elo)] * (favoured ? 1 : 1 / config_.oversample);
}

double Sampler::weight(const GameRecord& game, int ply) const {
  if (config_.fixed_plies > 0 && ply < game.info.plies) {
    const uint64_t seed = hash_bytes(
        {reinterpret_cast<const char*>(game.moves.data()), game.moves.size() * sizeof(Move)});
    if (std::cmp_greater_equal(shuffled_index(ply, game.info.plies, seed), config_.fixed_plies))
      return 0;
  }
  const double opening =
      std::min(1.0, static_cast<double>(game.start.ply() + ply) / config_.opening_plies);
  return weight_of_side(game.info, game.mover(ply)) *
         (weighted_ ? std::lerp(config_.opening_keep, 1, opening) : 1);
}

Sampler::Drawn Sampler::draw(uint64_t number, GameRecord& game) const {
  constexpr int kMostAttempts = 1'000'000;
  const uint64_t size = selection_.positions();
  const uint64_t length = pass_length();
  uint64_t index = shuffled_index(number % length, length, Random(~seed_, number / length).next());
  if (subset_) index = (*subset_)[index];
  Random random(seed_, ~number);
  bool any_read = false;
  bool any_wanted = false;
  for (int attempt = 1; attempt <= kMostAttempts; ++attempt, index = random.next() % size) {
    if ((number + attempt) % 2048 == 0) selection_.limit_resident_pages();
    const Selection::Found found = selection_.find_position(index);
    const double needed = random.uniform();
    // With balanced ratings most games are turned away, and the front of a record is enough for
    // that.
    decode_info(found.record, game.info);
    if (needed >= std::max(weight_of_side(game.info, White), weight_of_side(game.info, Black)))
      continue;
    any_read = true;
    const int ply = selection_.read_position(found, game);
    const Label* label = selection_.label_of(game, ply);
    if (wanted_ && !wanted_(game, label)) continue;
    any_wanted = true;
    if (needed < weight(game, ply)) return {ply, label};
  }
  if (any_read && !any_wanted) {
    fail(
        "a dataset has nothing that this model learns from: a policy needs played or best moves, "
        "and action values need the scores of `hunch data label --all-moves`. A model of move "
        "tokens also needs games from the usual starting position");
  }
  fail("the sampling settings leave no position to draw");
}

}  // namespace hunch
