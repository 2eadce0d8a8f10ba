#include "data/selection/selection.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>

#include "data/store/game_codec.h"
#include "util/error.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr uint32_t kBlockGames = 64;
/// Letting go of pages stops every thread, and each page then costs a fault when it is next read.
constexpr uint64_t kResidentBytes = 256 << 20;

/// Calls visit(shard, game, info) for every game, in stored order.
void for_each_info(const Dataset& dataset, auto&& visit) {
  Progress progress("scanning");
  const auto total = static_cast<double>(dataset.total(&ShardEntry::games));
  uint64_t seen = 0;
  GameInfo info;
  for (const Shard& shard : dataset.shards()) {
    shard.verify();
    for (uint32_t game = 0; game < shard.games(); ++game) {
      decode_info(shard.record(game), info);
      visit(shard, game, info);
    }
    shard.release_pages();
    seen += shard.games();
    progress.update(static_cast<double>(seen) / total, with_commas(seen) + " games");
  }
}

/// Tells, for each game in stored order, whether it is held out. The answer does not depend on any
/// filter, so a validation game stays one under every preset.
class Holdout {
 public:
  Holdout(const Dataset& dataset, const Split& split)
      : by_time_(split.by_time()), share_(split.validation), hash_(split.hash) {
    if (!by_time_) return;
    // Finds the cut by day, then by second within that day, to keep the tallies small.
    const uint64_t games = dataset.total(&ShardEntry::games);
    older_ties_ = games - std::llround(share_ * static_cast<double>(games));
    const int64_t day =
        find_cut(dataset, [](int64_t time) { return std::optional(time / kSecondsPerDay); });
    cut_ = find_cut(dataset, [&](int64_t time) {
      return time / kSecondsPerDay == day ? std::optional(time) : std::nullopt;
    });
  }

  bool next(std::string_view record, const GameInfo& info) {
    if (!by_time_) return static_cast<double>(hash_game(record, hash_) >> 11) * 0x1p-53 < share_;
    if (time_of(info) != cut_) return time_of(info) > cut_;
    if (older_ties_ == 0) return true;
    --older_ties_;
    return false;
  }

 private:
  /// Games without a date count as the oldest, in stored order.
  static int64_t time_of(const GameInfo& info) {
    return info.time.value_or(std::numeric_limits<int64_t>::min());
  }

  /// The key of the oldest held-out game. Takes the games under smaller keys off older_ties_.
  int64_t find_cut(const Dataset& dataset, auto&& key_of) {
    std::map<int64_t, uint64_t> tally;
    for_each_info(dataset, [&](const Shard&, uint32_t, const GameInfo& info) {
      if (const auto key = key_of(time_of(info))) ++tally[*key];
    });
    for (const auto& [key, games] : tally) {
      if (games > older_ties_) return key;
      older_ties_ -= games;
    }
    return std::numeric_limits<int64_t>::max();
  }

  bool by_time_;
  double share_;
  GameHash hash_;
  int64_t cut_ = 0;
  uint64_t older_ties_ = 0;  ///< How many games at the cut itself are still for training.
};

}  // namespace

void Selection::add(const Dataset& dataset, const Filter& filter, const Split& split, Part part) {
  labelled_ = filter.settings().labelled;
  Holdout holdout(dataset, part == Part::All ? Split{} : split);
  for_each_info(dataset, [&](const Shard& shard, uint32_t game, const GameInfo& info) {
    if (part != Part::All && holdout.next(shard.record(game), info) != (part == Part::Validation)) {
      return;
    }
    if (const auto reason = filter.rejection(info)) {
      ++rejected_[std::string(*reason)];
      return;
    }
    append(shard, game, info);
  });
}

Selection Selection::without(const std::function<bool(std::string_view)>& unwanted) const {
  Selection kept;
  kept.labelled_ = labelled_;
  kept.rejected_ = rejected_;
  GameInfo info;
  for_each_game([&](const Shard& shard, uint32_t game) {
    if (unwanted(shard.record(game))) return;
    decode_info(shard.record(game), info);
    kept.append(shard, game, info);
  });
  return kept;
}

void Selection::append(const Shard& shard, uint32_t game, const GameInfo& info) {
  if (shards_.empty() || shards_.back() != &shard) {
    shards_.push_back(&shard);
    bytes_ += shard.entry().bytes;
  }
  const auto number = static_cast<uint32_t>(shards_.size() - 1);
  if (blocks_.empty() || blocks_.back().shard != number ||
      game - blocks_.back().first_game >= kBlockGames) {
    blocks_.push_back({positions_, 0, number, game});
  }
  blocks_.back().selected |= uint64_t{1} << (game - blocks_.back().first_game);
  ++games_;
  const int positions = info.positions(labelled_);
  for (const Color color : kColors)
    positions_by_band_[rating_band(info.elo[color])] += (positions + ~color) / 2;
  positions_ += positions;
}

Selection::Found Selection::find_position(uint64_t index) const {
  const Block& block = *(std::ranges::upper_bound(blocks_, index, {}, &Block::first_position) - 1);
  const Shard& shard = *shards_[block.shard];
  auto place = static_cast<int>(index - block.first_position);
  for (uint64_t rest = block.selected; rest != 0; rest &= rest - 1) {
    const size_t number = block.first_game + std::countr_zero(rest);
    const int positions =
        labelled_ ? count_positions(shard.record(number), true) : shard.positions(number);
    if (place < positions) return {shard.record(number), place};
    place -= positions;
  }
  fail("the dataset has no position {}", index);
}

int Selection::read_position(Found found, GameRecord& game) const {
  decode_game(found.record, game);
  if (found.place >= positions_of(game)) fail("the dataset's index does not match its games");
  return ply_of(game, found.place);
}

void Selection::scan(int threads, const GameConsumer& consumer, const Origins* origins) const {
  Progress progress("reading");
  size_t next = 0;
  run_in_order(threads, [&]() -> Job {
    if (next == blocks_.size()) return {};
    const Block& block = blocks_[next++];
    if (next % 1024 == 0) limit_resident_pages();
    return [&]() -> Commit {
      std::vector<GameRecord> games;
      for (uint64_t rest = block.selected; rest != 0; rest &= rest - 1) {
        const Shard& shard = *shards_[block.shard];
        const size_t number = block.first_game + std::countr_zero(rest);
        decode_game(shard.record(number), games.emplace_back());
        if (origins != nullptr) games.back().origin = origins->of(shard, number);
      }
      return [&, commit = consumer(games)] {
        commit();
        progress.update(static_cast<double>(block.first_position) / static_cast<double>(positions_),
                        with_commas(block.first_position) + " positions");
      };
    };
  });
}

void Selection::for_each_record(const std::function<void(std::string_view)>& visit) const {
  for_each_game([&](const Shard& shard, uint32_t game) { visit(shard.record(game)); });
}

void Selection::for_each_game(const std::function<void(const Shard&, uint32_t)>& visit) const {
  for (size_t i = 0; i < blocks_.size(); ++i) {
    for (uint64_t rest = blocks_[i].selected; rest != 0; rest &= rest - 1) {
      visit(*shards_[blocks_[i].shard], blocks_[i].first_game + std::countr_zero(rest));
    }
    if (i % 1024 == 0) limit_resident_pages();
  }
}

void Selection::limit_resident_pages() const {
  if (bytes_ <= kResidentBytes) return;
  for (const Shard* shard : shards_) shard->release_pages();
}

}  // namespace hunch
