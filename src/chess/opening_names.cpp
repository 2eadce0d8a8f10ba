#include "chess/opening_names.h"

#include <unordered_map>

#include "util/embedded.h"
#include "util/hash.h"
#include "util/text.h"

namespace hunch {
namespace {

uint64_t book_key(const Position& position) {
  std::array<Bitboard, 9> parts = {
      position.pieces(White), position.castling_rooks(),
      static_cast<Bitboard>(2 * position.en_passant()) ^ position.turn()};
  for (const PieceType type : kPieceTypes) parts[3 + type] = position.pieces(type);
  return hash_bytes({reinterpret_cast<const char*>(parts.data()), sizeof parts});
}

/// A position on the way to a named one has no name of its own.
using OpeningBook = std::unordered_map<uint64_t, NamedOpening>;

OpeningBook read_opening_book() {
  OpeningBook book;
  Game game;
  const auto rows = split_at(trim(embedded_openings()[0].bytes), '\n');
  for (const std::string_view row : std::span(rows).subspan(1)) {
    const auto cells = split_at(row, '\t');
    game.reset(Position::start());
    game.play_text(cells.at(2));
    for (int ago = 1; ago < game.plies(); ++ago) book.try_emplace(book_key(game.position(ago)));
    book[book_key(game.position())] = {cells[0], cells[1]};
  }
  return book;
}

const NamedOpening* find_in_book(const Position& position) {
  static const OpeningBook book = read_opening_book();
  const auto found = book.find(book_key(position));
  return found == book.end() ? nullptr : &found->second;
}

}  // namespace

bool is_in_book(const Position& position) { return find_in_book(position) != nullptr; }

std::optional<NamedOpening> name_opening(const Game& game) {
  int book_plies = 0;
  for (int ago = 0; ago <= game.plies(); ++ago) {
    const NamedOpening* entry = find_in_book(game.position(ago));
    if (entry == nullptr) continue;
    book_plies = std::max(book_plies, game.plies() - ago);
    if (!entry->name.empty()) return NamedOpening{entry->eco, entry->name, book_plies};
  }
  return std::nullopt;
}

}  // namespace hunch
