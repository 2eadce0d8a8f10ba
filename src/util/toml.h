// TOML is what people write; in memory every configuration is JSON.
#pragma once

#include <string>
#include <string_view>

#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

/// `source` names the text in errors.
Json parse_toml(std::string_view text, std::string_view source);

/// However the file was saved.
Json read_toml(const fs::path& path);

std::string to_toml(const Json& table);

/// Applies "a.b=value". Text needs no quotes, whether alone or in a list.
void apply_assignment(Json& table, std::string_view assignment);

}  // namespace hunch
