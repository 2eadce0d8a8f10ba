#include "util/os/system.h"

#include <cstdlib>
#include <random>

namespace hunch {

bool wants_colour(std::FILE* stream) {
  return is_terminal(stream) && environment_variable("NO_COLOR").empty() &&
         environment_variable("TERM") != "dumb";
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

uint64_t fresh_seed() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

}  // namespace hunch
