#pragma once

#include <string>
#include <vector>

namespace hunch {

/// The first row is the header. Every row has the same length.
struct Table {
  std::vector<std::vector<std::string>> rows;

  /// With the first column to the left and the others to the right.
  std::string to_text() const;
  std::string to_html() const;
};

std::string escape_html(std::string_view text);

}  // namespace hunch
