#pragma once

#include <stdexcept>

#include "predict/network_predictor.h"
#include "train/learning/backend.h"

namespace hunch {

/// What only `hunch-train` can do: LibTorch, GPUs and MPI.
class Cluster {
 public:
  struct Device {
    bool gpu;
    bool bf16;
  };

  virtual ~Cluster() = default;

  /// An Error if there is no such device (torch/device.h).
  virtual Device describe(std::string_view device) const = 0;

  /// Micro-batches run in turn, on `train.device`.
  virtual std::unique_ptr<Backend> make_backend(const BackendSetup& setup,
                                                const Tensors& weights) const = 0;

  /// For play (torch/device_executor.h).
  virtual ExecutorMaker executors_on(std::string_view device,
                                     std::optional<Precision> precision) const = 0;

  /// Joins the ranks that mpirun or srun started beside this process.
  virtual Ranks join() const = 0;

  /// Runs this program `count` times on this machine, and waits. Their failure is an Error.
  virtual void launch(int count, const std::vector<std::string>& arguments) const = 0;

  /// After Ranks::leave(): gives a failure to the launch() that started this rank, if one did. The
  /// rank can then exit with 0, and mpirun adds no report of its own.
  virtual bool hand_back(std::string_view failure) const = 0;
};

/// `hunch` answers this by starting `hunch-train` with the same arguments. So a command asks for
/// the cluster before it does anything that cannot be done twice.
class NeedsCluster : public std::runtime_error {
 public:
  NeedsCluster() : std::runtime_error("GPUs, several ranks and LibTorch need hunch-train") {}
};

/// Throws NeedsCluster in a program that has none.
const Cluster& cluster();

/// For a global's initialiser in cluster/.
bool install_cluster(const Cluster& installed);

}  // namespace hunch
