// Files of the Hugging Face hub, kept where its own clients keep them.
#pragma once

#include <span>
#include <string_view>

#include "util/io/file.h"

namespace hunch {

inline constexpr std::string_view kHubPrefix = "hf:";

/// The path in the hub's cache of hf:OWNER/NAME/FILE, which is downloaded unless the cache has its
/// latest version or the hub is out of reach. Without FILE, it is the repository's one file with
/// any of these `endings`.
fs::path fetch_from_hub(std::string_view address, std::span<const std::string_view> endings);

}  // namespace hunch
