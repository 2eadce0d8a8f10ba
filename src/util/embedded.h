#pragma once

#include <span>
#include <string_view>

namespace hunch {

struct EmbeddedFile {
  std::string_view name;  ///< Without folder or extension.
  std::string_view bytes;
};

// Defined in sources that cmake/embed.cmake generates from presets/, recipes/, models/ and
// openings/.
std::span<const EmbeddedFile> embedded_presets();
std::span<const EmbeddedFile> embedded_recipes();
std::span<const EmbeddedFile> embedded_models();
std::span<const EmbeddedFile> embedded_openings();
std::span<const EmbeddedFile> embedded_difficulty();

}  // namespace hunch
