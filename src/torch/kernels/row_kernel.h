#pragma once

#include <ATen/core/Tensor.h>
#include <torch/csrc/autograd/custom_function.h>

#include <array>
#include <string>

#include "torch/cuda.h"

namespace hunch {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Launches kernels on rows like those of one tensor. A row has kParts `Lanes`, each of which is
/// kLanes neighbouring numbers, with get() and set() in fp32. A block has kBlock threads.
class RowKernel {
 public:
  explicit RowKernel(const at::Tensor& like);

  int64_t parts() const { return width_ / lanes_; }

  /// `x`, laid out as a kernel reads it.
  at::Tensor readable(const at::Tensor& x) const;

  /// `source` is CUDA C++. A tensor is passed as its address, which is null if it is undefined.
  template <class... Given>
  void launch(const std::string& source, const char* name, int64_t threads,
              const Given&... given) const {
    const auto pass = [&](auto... values) {
      std::array<void*, sizeof...(values)> arguments = {static_cast<void*>(&values)...};
      cuda::kernel(device_, preamble() + source, name)(threads, arguments);
    };
    pass(argument(given)...);
  }

 private:
  static void* argument(const at::Tensor& x) { return x.defined() ? x.data_ptr() : nullptr; }
  static int64_t argument(int64_t x) { return x; }

  std::string preamble() const;

  at::Device device_;
  at::ScalarType dtype_;
  int64_t width_;
  int64_t lanes_;
};

}  // namespace hunch
