// What stands behind the C interface's encoders and models.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "api/boundary.h"
#include "model/encoder.h"
#include "review/relay_judge.h"
#include "service/service.h"
#include "train/config.h"

// NOLINTBEGIN(readability-identifier-naming)

struct hunch_encoder {
  explicit hunch_encoder(hunch::RunConfig settings);

  hunch::RunConfig config;
  std::unique_ptr<hunch::Encoder> encoder;
  /// Those that the network reads, each with its column in a batch.
  std::vector<std::pair<size_t, hunch::InputSpec>> inputs;
};

struct hunch_model {
  std::unique_ptr<hunch::Predictor> predictor;
  std::string name;
  /// What a request calls it.
  std::string short_name;
  int threads;
  hunch_encoder encoder;

  /// Made when it is first wanted, since it needs the built-in models too.
  mutable std::once_flag service_made = {};
  mutable std::optional<hunch::Service> service = {};
  /// The same with the caller's engine as its judge, from the first call to "relay" on.
  mutable std::once_flag relay_made = {};
  mutable std::optional<hunch::RelayJudge> relay_judge = {};
  mutable std::optional<hunch::Service> relayed_service = {};
};

// NOLINTEND(readability-identifier-naming)
