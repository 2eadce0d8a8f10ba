#pragma once

#include <span>
#include <string>

#include "model/spec.h"
#include "util/json.h"

namespace hunch {

/// A built-in preset by name, or a TOML file by path, laid over the one that it `extends`. With
/// `over_squares`, a built-in NAME stands for NAME-squares, if there is such a preset.
Json load_preset(const std::string& name_or_path, bool over_squares = false);

bool is_built_in_preset(std::string_view name);

/// A preset that has a [model] table, after `assignments` of the form "train.batch=64".
Json preset_with(const std::string& name_or_path, std::span<const std::string> assignments);

/// A budget of one kind replaces a budget of another.
void assign_setting(Json& preset, std::string_view assignment);

/// The [model] table of a preset, after `assignments` of the form "model.width=96".
ModelSpec preset_spec(const std::string& name_or_path,
                      std::span<const std::string> assignments = {});

}  // namespace hunch
