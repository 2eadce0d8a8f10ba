#pragma once

#include <string_view>

#include "util/json.h"

namespace hunch {

/// Writes to stdout at once. A failure, such as a full disk, is an Error. Control characters, which
/// a name from a file could use to take over a terminal, are replaced.
void print(std::string_view text);

/// The same with control characters, for text that is all Hunch's own.
void print_with_colours(std::string_view text);

void print_json(const Json& value);

/// As JSON if `json` is set, else as a line for each key.
void print_report(const Json& report, bool json);

}  // namespace hunch
