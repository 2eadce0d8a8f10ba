#include "torch/cuda.h"

#ifdef HUNCH_HAVE_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <nccl.h>

#include <cstring>
#endif

#include "util/error.h"

namespace hunch::cuda {

#ifdef HUNCH_HAVE_CUDA

namespace {

void check(ncclResult_t result) {
  if (result != ncclSuccess) fail("NCCL failed: {}", ncclGetErrorString(result));
}

}  // namespace

bool built_in() { return true; }
int device_count() { return c10::cuda::device_count(); }

bool has_bf16(at::Device device) {
  constexpr int kAmpere = 8;
  int major = 0;
  C10_CUDA_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device.index()));
  return major >= kAmpere;
}

struct Recorder::Shared {
  /// The default stream cannot be recorded, and cuBLAS keeps a workspace for each other one.
  c10::cuda::CUDAStream stream;
  /// A pool lasts only while some graph uses it.
  std::shared_ptr<at::cuda::CUDAGraph> first = {};
};

Recorder::Recorder(at::Device device)
    : shared_(new Shared{c10::cuda::getStreamFromPool(false, device.index())}, [](Shared* shared) {
        delete shared;
        try {
          c10::cuda::CUDACachingAllocator::emptyCache();
        } catch (const c10::Error&) {
          // The GPU has failed, and that failure is already on its way to the user.
        }
      }) {}

std::function<void()> Recorder::record(const std::function<void()>& work) const {
  const c10::cuda::CUDAStreamGuard on_stream(shared_->stream);
  c10::cuda::device_synchronize();
  for (int i = 0; i < 3; ++i) work();
  c10::cuda::device_synchronize();
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  graph->capture_begin(shared_->first ? shared_->first->pool() : at::cuda::MempoolId_t{0, 0},
                       cudaStreamCaptureModeThreadLocal);
  work();
  graph->capture_end();
  if (!shared_->first) shared_->first = graph;
  return [graph] { graph->replay(); };
}

Reducer connect(at::Device device, int rank, int size,
                const std::function<std::string(std::string_view)>& from_first) {
  const c10::cuda::CUDAGuard on_device(device);
  ncclUniqueId id{};
  if (rank == 0) check(ncclGetUniqueId(&id));
  std::memcpy(&id, from_first({reinterpret_cast<const char*>(&id), sizeof id}).data(), sizeof id);
  ncclComm_t made = nullptr;
  check(ncclCommInitRank(&made, size, id, rank));
  // Destroying it would wait for ranks that may have failed.
  const std::shared_ptr<ncclComm> link(made, ncclCommAbort);
  return [device, link](std::span<const at::Tensor> buckets) {
    const c10::cuda::CUDAGuard guard(device);
    const cudaStream_t stream = c10::cuda::getCurrentCUDAStream(device.index()).stream();
    check(ncclGroupStart());
    for (const at::Tensor& bucket : buckets) {
      check(ncclAllReduce(bucket.data_ptr(), bucket.data_ptr(), bucket.numel(), ncclFloat, ncclSum,
                          link.get(), stream));
    }
    check(ncclGroupEnd());
  };
}

#else

bool built_in() { return false; }
int device_count() { return 0; }
bool has_bf16(at::Device) { return false; }

Recorder::Recorder(at::Device) { fail("this build has no CUDA"); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is not with CUDA.
std::function<void()> Recorder::record(const std::function<void()>& work) const { return work; }

Reducer connect(at::Device, int, int, const std::function<std::string(std::string_view)>&) {
  fail("this build has no CUDA");
}

#endif

}  // namespace hunch::cuda
