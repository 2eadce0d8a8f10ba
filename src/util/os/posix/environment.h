#pragma once

#ifdef __APPLE__
#include <crt_externs.h>
#else
#include <unistd.h>
#endif

namespace hunch {

/// The environment for a child to inherit. A shared library on macOS cannot name `environ`.
inline char** environment() {
#ifdef __APPLE__
  return *::_NSGetEnviron();
#else
  return environ;
#endif
}

}  // namespace hunch
