#pragma once

#include <string_view>

#include "util/json.h"

namespace hunch {

/// Writes to stdout at once. A failure, such as a full disk, is an Error.
void print(std::string_view text);

void print_json(const Json& value);

/// As JSON if `json` is set, else as a line for each key.
void print_report(const Json& report, bool json);

}  // namespace hunch
