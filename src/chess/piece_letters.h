// How other languages and chess fonts write the pieces.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hunch {

struct PieceLetters {
  std::string_view name;  ///< For messages.
  /// For the king, queen, rook, bishop and knight: each way to write it, with spaces between.
  std::array<std::string_view, 5> spellings;
  /// Whether a capital may be a pawn's file, as when a phone begins a word with one.
  bool capital_files = false;

  /// A move in English letters. Nothing if it starts or ends with a letter that is none of these.
  std::optional<std::string> translate(std::string_view move) const;
};

/// All but plain English.
std::span<const PieceLetters> other_piece_letters();

}  // namespace hunch
