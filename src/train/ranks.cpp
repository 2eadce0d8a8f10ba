#include "train/ranks.h"

#include <cstring>

#include "train/cluster.h"
#include "util/error.h"
#include "util/os/system.h"
#include "util/text.h"

namespace hunch {
namespace {

/// Without this, each process would take itself for the only one.
void refuse_other_launchers() {
  for (const char* name : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"}) {
    if (parse_number<int>(environment_variable(name)).value_or(1) > 1) {
      fail(
          "this is one of several tasks, but Open MPI cannot reach the others; start them with "
          "its mpirun, or with `srun --mpi=pmix`");
    }
  }
}

}  // namespace

bool Ranks::launched() {
  return !environment_variable("OMPI_COMM_WORLD_SIZE").empty() ||
         !environment_variable("PMIX_RANK").empty();
}

Metrics Ranks::sum(const Metrics& own) const {
  if (size == 1) return own;
  std::string bytes;
  for (const auto& [name, total] : own.totals()) {
    bytes.append(name).push_back('\0');
    bytes.append(reinterpret_cast<const char*>(&total), sizeof total);
  }
  Metrics all;
  for (const std::string& part : gather(bytes)) {
    for (size_t at = 0; at < part.size(); at += sizeof(Metrics::Total)) {
      const std::string name = part.substr(at, part.find('\0', at) - at);
      at += name.size() + 1;
      Metrics::Total total;
      std::memcpy(&total, part.data() + at, sizeof total);
      all.add(name, total.sum, total.count);
    }
  }
  return all;
}

Ranks Ranks::join() {
  if (launched()) return cluster().join();
  refuse_other_launchers();
  return {};
}

void Ranks::sum(std::span<float> values) const {
  if (size > 1) link->sum(values);
}

std::vector<std::string> Ranks::gather(std::string_view own) const {
  return size == 1 ? std::vector{std::string(own)} : link->gather(own);
}

void Ranks::leave() const {
  if (link != nullptr) link->leave();
}

}  // namespace hunch
