// Linking this layer is all that makes `hunch-train` differ from `hunch`.
#include "cluster/mpi.h"
#include "cluster/torch_backend.h"
#include "torch/device.h"
#include "torch/device_executor.h"
#include "train/cluster.h"

namespace hunch {
namespace {

class TorchCluster : public Cluster {
 public:
  Device describe(std::string_view name) const override {
    const c10::Device device = find_device(name);
    return {device.is_cuda(), supports_bf16(device)};
  }

  std::unique_ptr<Backend> make_backend(const BackendSetup& setup,
                                        const Tensors& weights) const override {
    return make_torch_backend(setup, weights);
  }

  ExecutorMaker executors_on(std::string_view device,
                             std::optional<Precision> precision) const override {
    return hunch::executors_on(device, precision);
  }

  Ranks join() const override { return join_mpi(); }

  void launch(int count, const std::vector<std::string>& arguments) const override {
    launch_mpi(count, arguments);
  }

  bool hand_back(std::string_view failure) const override { return hand_back_to_launcher(failure); }
};

const TorchCluster kTorchCluster;
const bool kInstalled = install_cluster(kTorchCluster);

}  // namespace
}  // namespace hunch
