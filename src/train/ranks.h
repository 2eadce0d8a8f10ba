#pragma once

#include <span>
#include <string>
#include <vector>

#include "train/learning/metrics.h"

namespace hunch {

/// The processes of one data-parallel run. MPI stays behind this class. Every rank must make the
/// same calls in the same order, on its main thread.
struct Ranks {
  /// Floats in one reduction. Several are under way at once.
  static constexpr size_t kBucket = 1 << 20;

  /// Joins those that mpirun or srun started beside this process, if it did.
  static Ranks join();
  /// Whether a launcher started this process.
  static bool launched();
  /// Runs this program `count` times on this machine, and waits. Their failure is an Error.
  static void launch(int count, const std::vector<std::string>& arguments);
  /// After leave(): gives a failure to the launch() that started this rank, if one did. The rank
  /// can then exit with 0, and mpirun adds no report of its own.
  static bool hand_back(std::string_view failure);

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
  bool joined = false;
};

}  // namespace hunch
