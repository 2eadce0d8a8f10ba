#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace hunch {

/// Bad input or a failed operation. The message is one line, written for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace hunch
