// A finished measurement in its three forms.
#pragma once

#include <string>

#include "eval/tally.h"
#include "util/json.h"

namespace hunch {

/// The first subject's groups stand at the top; the rest are under "others", each with its paired
/// "difference" from the first.
Json results_json(const Measurement& measurement, const Tally& tally);

std::string results_text(const Measurement& measurement, const Tally& tally);

/// A self-contained page. `notes` are paragraphs for its head.
std::string results_html(const Measurement& measurement, const Tally& tally,
                         std::span<const std::string> notes);

}  // namespace hunch
