#pragma once

#include <string>
#include <string_view>

namespace hunch {

/// A whole page around `body`, with its styles inside it and nothing loaded from elsewhere.
std::string html_page(std::string_view title, std::string_view body);

}  // namespace hunch
