#pragma once

#include <string>

namespace hunch {

/// Starts the program that BROWSER names, or the desktop's browser, and does not wait for it. False
/// if there is none.
bool open_in_browser(std::string url);

}  // namespace hunch
