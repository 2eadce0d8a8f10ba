#include "train/cluster.h"

namespace hunch {
namespace {

constinit const Cluster* installed_cluster = nullptr;

}  // namespace

const Cluster& cluster() {
  if (installed_cluster == nullptr) throw NeedsCluster();
  return *installed_cluster;
}

bool install_cluster(const Cluster& installed) {
  installed_cluster = &installed;
  return true;
}

}  // namespace hunch
