#pragma once

#include <string>
#include <string_view>

namespace hunch {

/// The fields of a FEN with spaces between them, out of the forms in which people pass one on: in a
/// link, a tag or quotation marks, with underscores, or as a word processor leaves it.
std::string plain_fen(std::string_view text);

/// Whether `text` starts with a board in any of those forms.
bool starts_with_fen(std::string_view text);

}  // namespace hunch
