#pragma once

#include <span>
#include <string>

#include "model/spec.h"
#include "util/json.h"

namespace hunch {

/// A built-in preset by name, or a TOML file by path, laid over the one that it `extends`. With
/// `over_squares`, a built-in NAME stands for NAME-squares, if there is such a preset.
Json load_preset(const std::string& name_or_path, bool over_squares = false);

/// The [model] table of a preset, after `assignments` of the form "model.width=96".
ModelSpec preset_spec(const std::string& name_or_path,
                      std::span<const std::string> assignments = {});

}  // namespace hunch
