#include "torch/recordings.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace hunch {
namespace {

/// From 1. Unlike a thread's id, it is never used again.
uint64_t number_of_thread() {
  static std::atomic<uint64_t> count = 0;
  thread_local const uint64_t number = ++count;
  return number;
}

}  // namespace

Recordings::Recordings(at::Device device, size_t most, std::optional<at::Generator> generator)
    : most_(most) {
  if (device.is_cuda()) recorder_.emplace(device, std::move(generator));
}

TorchTensors Recordings::run(int64_t kind, const Sizes& sizes, TorchTensors inputs,
                             const Work& work) {
  const auto found = std::ranges::find_if(recordings_, [&](const Recording& recording) {
    return recording.kind == kind && recording.sizes == sizes;
  });
  if (found == recordings_.end()) {
    if (std::exchange(last_tried_by_[kind], number_of_thread()) != number_of_thread())
      return work(inputs);
    if (recordings_.size() == most_) recordings_.pop_back();
    Recording made = {kind, sizes, std::move(inputs)};
    if (recorder_) made.replay = recorder_->record([&] { made.outputs = work(made.inputs); });
    recordings_.push_front(std::move(made));
  } else {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].defined()) found->inputs[i].copy_(inputs[i]);
    }
    recordings_.splice(recordings_.begin(), recordings_, found);
  }
  const Recording& recording = recordings_.front();
  if (!recorder_) return work(recording.inputs);
  recording.replay();
  return recording.outputs;
}

TorchTensors Recordings::run(TorchInputs inputs,
                             const std::function<TorchTensors(const TorchInputs&)>& work) {
  // A sequence has another length each time, so recording it would never pay.
  if (inputs.sizes.sequence > 0) return work(inputs);
  inputs.tensors.push_back(inputs.real_moves);
  const Sizes padded = inputs.padded;
  return run(padded.batch, padded, std::move(inputs.tensors), [&](const TorchTensors& tensors) {
    return work({padded, padded, {tensors.begin(), tensors.end() - 1}, tensors.back()});
  });
}

}  // namespace hunch
