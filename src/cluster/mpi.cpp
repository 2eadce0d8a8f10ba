#include "cluster/mpi.h"

#ifdef HUNCH_MPI_LAUNCHER
#include <mpi.h>
#endif

#include <numeric>
#include <thread>

#include "util/error.h"
#include "util/os/launch.h"
#include "util/os/process.h"
#include "util/os/system.h"
#include "util/sleep.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {

#ifdef HUNCH_MPI_LAUNCHER

namespace {

constexpr const char* kFailureFile = "HUNCH_FAILURE_FILE";

class MpiLink : public RankLink {
 public:
  void sum(std::span<float> values) const override {
    constexpr size_t kBucket = Ranks::kBucket;
    std::vector<MPI_Request> requests((values.size() + kBucket - 1) / kBucket);
    for (size_t i = 0; i < requests.size(); ++i) {
      const auto count = static_cast<int>(std::min(kBucket, values.size() - i * kBucket));
      MPI_Iallreduce(MPI_IN_PLACE, &values[i * kBucket], count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD,
                     &requests[i]);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test ends a
  // request.
  std::vector<std::string> gather(std::string_view own) const override {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const auto length = static_cast<int>(own.size());
    std::vector<int> lengths(size);
    MPI_Request request{};
    MPI_Iallgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD, &request);
    // MPI's own wait spins, which would take a core from a rank that is still at work.
    const Stopwatch waiting;
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
      std::this_thread::yield();
      if (waiting.seconds() > 0.002) sleep_seconds(std::min(0.02, waiting.seconds() / 50));
    }

    std::vector<int> starts(size);
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    std::string all(starts.back() + lengths.back(), '\0');
    MPI_Allgatherv(own.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(),
                   MPI_BYTE, MPI_COMM_WORLD);
    std::vector<std::string> parts(size);
    for (int i = 0; i < size; ++i) parts[i] = all.substr(starts[i], lengths[i]);
    return parts;
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

  void leave() const override { MPI_Finalize(); }
};

}  // namespace

bool hand_back_to_launcher(std::string_view failure) {
  const std::string file = environment_variable(kFailureFile);
  int left = 0;
  MPI_Finalized(&left);
  if (left == 0 || file.empty()) return false;
  write_file_atomically(file, failure);
  return true;
}

Ranks join_mpi() {
  static const MpiLink link;
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  Ranks ranks = {.link = &link};
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &ranks.local_rank);
  MPI_Comm_size(machine, &ranks.local_size);
  MPI_Comm_free(&machine);
  return ranks;
}

void launch_mpi(int count, const std::vector<std::string>& arguments) {
  // Another MPI's launcher would start processes that do not find each other.
  auto launcher = find_program(HUNCH_MPI_LAUNCHER);
  if (!launcher) launcher = find_program("mpirun", {executable_path().parent_path()});
  if (!launcher) fail("--ranks needs Open MPI's mpirun, which is not in PATH");
  std::vector<std::string> command = {launcher->string(), "-np", std::to_string(count)};
  for (const std::string_view word :
       split_words("--allow-run-as-root --map-by :OVERSUBSCRIBE --bind-to none --mca pml "
                   "ob1 --mca btl self,sm --mca mpi_yield_when_idle 1"))
    command.emplace_back(word);
  const ScratchFolder scratch;
  const fs::path failure = scratch.path() / "failure";
  command.insert(command.end(), {"-x", fmt::format("{}={}", kFailureFile, failure.string())});
  command.push_back(executable_path().string());
  command.insert(command.end(), arguments.begin(), arguments.end());
  const int status = run_launcher(command);
  if (fs::exists(failure)) throw Error(read_file(failure));
  if (status == 0) return;
  if (status == 1) fail("a rank has failed, as it says above");
  fail(
      "a rank was killed or could not start (status {}); the same command resumes from the last "
      "checkpoint",
      status);
}

#else

void launch_mpi(int, const std::vector<std::string>&) {
  fail("several ranks need Open MPI, which this build was made without");
}

Ranks join_mpi() {
  launch_mpi(0, {});
  return {};
}

bool hand_back_to_launcher(std::string_view) { return false; }

#endif

}  // namespace hunch
