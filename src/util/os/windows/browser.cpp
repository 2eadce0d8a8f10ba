#include "util/os/browser.h"

#include "util/os/windows/win32.h"

// It needs windows.h before it.
#include <shellapi.h>

namespace hunch {

bool open_in_browser(std::string url) {
  constexpr INT_PTR kHighestError = 32;
  return reinterpret_cast<INT_PTR>(::ShellExecuteA(nullptr, "open", url.c_str(), nullptr, nullptr,
                                                   SW_SHOWNORMAL)) > kHighestError;
}

}  // namespace hunch
