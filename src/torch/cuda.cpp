#include "torch/cuda.h"

#ifdef HUNCH_HAVE_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <cuda.h>
#include <dlfcn.h>
#include <nccl.h>
#include <nvrtc.h>

#include <cstring>
#include <map>
#include <mutex>
#endif

#include "util/error.h"

namespace hunch::cuda {

#ifdef HUNCH_HAVE_CUDA

namespace {

void check(ncclResult_t result) {
  if (result != ncclSuccess) fail("NCCL failed: {}", ncclGetErrorString(result));
}

void check(CUresult result) {
  if (result != CUDA_SUCCESS) fail("the GPU's driver failed, with error {}", int{result});
}

/// Linking the driver would keep the program from being built or started where there is none.
#define HUNCH_FROM_DRIVER(name) \
  reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), #name))

int attribute(at::Device device, cudaDeviceAttr name) {
  int value = 0;
  C10_CUDA_CHECK(cudaDeviceGetAttribute(&value, name, device.index()));
  return value;
}

std::string compile(at::Device device, const std::string& source) {
  const std::string target =
      fmt::format("-arch=sm_{}{}", attribute(device, cudaDevAttrComputeCapabilityMajor),
                  attribute(device, cudaDevAttrComputeCapabilityMinor));
  const std::array options = {target.c_str(), "-std=c++17"};
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, source.c_str(), "hunch.cu", 0, nullptr, nullptr);
  const bool compiled =
      nvrtcCompileProgram(program, options.size(), options.data()) == NVRTC_SUCCESS;
  size_t size = 0;
  (compiled ? nvrtcGetCUBINSize : nvrtcGetProgramLogSize)(program, &size);
  std::string result(size, '\0');
  (compiled ? nvrtcGetCUBIN : nvrtcGetProgramLog)(program, result.data());
  nvrtcDestroyProgram(&program);
  if (!compiled) fail("CUDA cannot compile Hunch's kernels for this GPU: {}", result.c_str());
  return result;
}

}  // namespace

bool built_in() { return true; }
int device_count() { return c10::cuda::device_count(); }

bool has_bf16(at::Device device) {
  constexpr int kAmpere = 8;
  return attribute(device, cudaDevAttrComputeCapabilityMajor) >= kAmpere;
}

struct Recorder::Shared {
  /// The default stream cannot be recorded, and cuBLAS keeps a workspace for each other one.
  c10::cuda::CUDAStream stream;
  std::optional<at::Generator> generator;
  /// A pool lasts only while some graph uses it.
  std::shared_ptr<at::cuda::CUDAGraph> first = {};
};

Recorder::Recorder(at::Device device, std::optional<at::Generator> generator)
    : shared_(new Shared{c10::cuda::getStreamFromPool(false, device.index()), std::move(generator)},
              [](Shared* shared) {
                delete shared;
                try {
                  c10::cuda::CUDACachingAllocator::emptyCache();
                } catch (const c10::Error&) {
                  // The GPU has failed, and that failure is already on its way to the user.
                }
              }) {}

std::function<void()> Recorder::record(const std::function<void()>& work) const {
  const c10::cuda::CUDAStreamGuard on_stream(shared_->stream);
  // The pool cannot take over the memory that unrecorded work has left in the cache.
  if (!shared_->first) c10::cuda::CUDACachingAllocator::emptyCache();
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  if (shared_->generator) graph->register_generator_state(*shared_->generator);
  graph->capture_begin(shared_->first ? shared_->first->pool() : at::cuda::MempoolId_t{0, 0},
                       cudaStreamCaptureModeThreadLocal);
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    graph->capture_end();
  } catch (const c10::Error&) {
    if (!failure) throw;
  }
  if (failure) std::rethrow_exception(failure);
  if (!shared_->first) shared_->first = graph;
  return [graph] { graph->replay(); };
}

Kernel kernel(at::Device device, const std::string& source, const char* name) {
  static const auto load = HUNCH_FROM_DRIVER(cuModuleLoadData);
  static const auto find = HUNCH_FROM_DRIVER(cuModuleGetFunction);
  static const auto launch = HUNCH_FROM_DRIVER(cuLaunchKernel);
  static std::mutex mutex;
  static std::map<std::pair<int, std::string>, CUmodule> modules;
  const std::scoped_lock lock(mutex);
  // The driver's functions need this to have been done on their thread.
  C10_CUDA_CHECK(cudaSetDevice(device.index()));
  CUmodule& module = modules[{device.index(), source}];
  if (module == nullptr) check(load(&module, compile(device, source).data()));
  CUfunction function = nullptr;
  check(find(&function, module, name));
  return [device, function](int64_t threads, std::span<void*> arguments) {
    if (threads == 0) return;
    check(launch(function, (threads + kBlock - 1) / kBlock, 1, 1, kBlock, 1, 1, 0,
                 c10::cuda::getCurrentCUDAStream(device.index()).stream(), arguments.data(),
                 nullptr));
  };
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

Kernel kernel(at::Device, const std::string&, const char*) { fail("this build has no CUDA"); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): with CUDA, it is kept.
Recorder::Recorder(at::Device, std::optional<at::Generator>) { fail("this build has no CUDA"); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is not with CUDA.
std::function<void()> Recorder::record(const std::function<void()>& work) const { return work; }

Reducer connect(at::Device, int, int, const std::function<std::string(std::string_view)>&) {
  fail("this build has no CUDA");
}

#endif

}  // namespace hunch::cuda
