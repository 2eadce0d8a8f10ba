// A recipe's values, and their places in its text, which are written as {name}.
#pragma once

#include <string>

#include "util/json.h"

namespace hunch {

/// Fills in every string of `part`, from the inside out, so that {shape_{size}} works. A string
/// that is one place and nothing else takes the type of the value.
Json filled_in(const Json& part, const Json& values);

/// A value as it stands in a text. The items of a list are set apart by spaces.
std::string value_as_text(const Json& value);

}  // namespace hunch
