#pragma once

#include <span>
#include <string>
#include <vector>

#include "train/learning/metrics.h"

namespace hunch {

/// How ranks reach each other. cluster/ does it through MPI.
class RankLink {
 public:
  virtual ~RankLink() = default;
  virtual void sum(std::span<float> values) const = 0;
  virtual std::vector<std::string> gather(std::string_view own) const = 0;
  virtual void leave() const = 0;
};

/// The processes of one data-parallel run. Every rank must make the
/// same calls in the same order, on its main thread.
struct Ranks {
  /// Floats in one reduction. Several are under way at once.
  static constexpr size_t kBucket = 1 << 20;

  /// Joins those that mpirun or srun started beside this process, if it did.
  static Ranks join();
  /// Whether a launcher started this process.
  static bool launched();
  bool writes() const { return rank == 0; }

  /// Replaces the values by their sums over the ranks.
  void sum(std::span<float> values) const;
  Metrics sum(const Metrics& own) const;
  /// Every rank's bytes, by rank.
  std::vector<std::string> gather(std::string_view own) const;

  /// The last call. A rank that exits without it makes the launcher end the others, which is what
  /// should happen when it fails alone.
  void leave() const;

  int rank = 0;
  int size = 1;
  int local_rank = 0;  ///< Among those on this machine.
  int local_size = 1;
  const RankLink* link = nullptr;  ///< Null unless a launcher started this process.
};

}  // namespace hunch
