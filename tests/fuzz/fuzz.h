// What libFuzzer feeds. Bad input may give an Error; anything else that is thrown, and any broken
// rule, is a finding.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"

namespace hunch::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  void (*run)(std::string_view input);
  /// Inputs that get far, for the fuzzer to start from.
  Seeds (*seeds)();
};

/// Call it in a global's initialiser.
bool add_target(std::string_view name, Target target);

/// Ends the process unless `condition` holds.
void require(bool condition, std::string_view rule);

/// Writes a file in a folder that goes with the process.
fs::path scratch_file(std::string_view name, std::string_view bytes);

/// The file of an untrained model, as small as its kind can be.
std::string tiny_model(ModelSpec spec = {});

}  // namespace hunch::fuzz
