#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/formats/import.h"
#include "data/records/bands.h"
#include "data/selection/filter.h"
#include "data/store/origins.h"

namespace hunch {

/// The games of some datasets that pass a filter and lie in one part of the split, with their
/// positions numbered from 0. It takes under half a byte a game, and the datasets must outlive it.
class Selection {
 public:
  /// Adds games from `dataset`, after verifying its shards. Every call takes the same filter.
  void add(const Dataset& dataset, const Filter& filter, const Split& split, Part part);

  /// The same selection less the games whose encoded record is `unwanted`.
  Selection without(const std::function<bool(std::string_view)>& unwanted) const;

  uint64_t games() const { return games_; }
  uint64_t positions() const { return positions_; }
  /// By the mover's rating, to within a ply a game.
  std::span<const uint64_t> positions_by_band() const { return positions_by_band_; }
  /// The games that the filter turned away, by reason.
  const Counts& rejected() const { return rejected_; }

  struct Found {
    std::string_view record;  ///< As encode_game() wrote it.
    int place;                ///< Among its positions.
  };

  Found find_position(uint64_t index) const;

  /// Reads the game that holds a position, and returns the position's ply in it.
  int read_position(Found found, GameRecord& game) const;
  int read_position(uint64_t index, GameRecord& game) const {
    return read_position(find_position(index), game);
  }

  int positions_of(const GameRecord& game) const { return game.info.positions(labelled_); }
  /// The ply of a game's position, where `place` counts up to positions_of().
  int ply_of(const GameRecord& game, int place) const {
    return game.info.goes_by_labels(labelled_) ? game.labels[place].ply : place;
  }

  /// The label that such a position stands for; null if it stands for a played move.
  const Label* label_of(const GameRecord& game, int ply) const {
    return game.info.goes_by_labels(labelled_) ? game.label_at(ply) : nullptr;
  }

  /// Feeds every game to `consumer`. `origins` are those of the one dataset, if they are wanted.
  void scan(int threads, const GameConsumer& consumer, const Origins* origins = nullptr) const;

  /// Each game as encode_game() wrote it.
  void for_each_record(const std::function<void(std::string_view)>& visit) const;

  /// Call now and then during random reads: keeps a large dataset from counting as resident.
  void limit_resident_pages() const;

 private:
  /// Up to 64 neighbouring games of one shard.
  struct Block {
    uint64_t first_position;
    uint64_t selected;  ///< A bit for each game.
    uint32_t shard;
    uint32_t first_game;
  };

  void append(const Shard& shard, uint32_t game, const GameInfo& info);
  void for_each_game(const std::function<void(const Shard&, uint32_t)>& visit) const;

  bool labelled_ = false;  ///< Of games too, only the labelled positions count.
  std::vector<const Shard*> shards_;
  std::vector<Block> blocks_;
  uint64_t games_ = 0;
  uint64_t positions_ = 0;
  std::array<uint64_t, kBandNames.size()> positions_by_band_{};
  uint64_t bytes_ = 0;
  Counts rejected_;
};

}  // namespace hunch
