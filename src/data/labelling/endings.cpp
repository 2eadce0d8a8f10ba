#include "data/labelling/endings.h"

#include <algorithm>

#include "chess/movegen.h"
#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

using Board = std::array<char, 64>;

/// Nothing if no game could reach it.
std::optional<Position> position_of(const Board& board, Color turn, int halfmoves,
                                    int move_number) {
  std::string fen;
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const char letter = board[square_at(file, rank)];
      if (letter == 0 && !fen.empty() && is_digit(fen.back())) {
        ++fen.back();
      } else {
        fen += letter == 0 ? '1' : letter;
      }
    }
    fen += rank == 0 ? ' ' : '/';
  }
  try {
    return Position::from_fen(
        fmt::format("{}{} - - {} {}", fen, turn == White ? 'w' : 'b', halfmoves, move_number));
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The plies until White mates, with a king and one piece against the bare king.
class EndingTable {
 public:
  static constexpr int16_t kDraw = -1;

  /// `position` has at most three men, and White has the third.
  static int16_t plies_to_mate(const Position& position) {
    if (position.insufficient_material()) return kDraw;
    return of(position.type_at(third_man(position))).plies_[index_of(position)];
  }

 private:
  static constexpr int kSize = 2 * 64 * 64 * 64;
  /// The longest of these mates, with a pawn, takes 56 plies.
  static constexpr int kMostPlies = 60;

  static const EndingTable& of(PieceType type) {
    if (type == Pawn) return built<Pawn>();
    return type == Rook ? built<Rook>() : built<Queen>();
  }

  template <PieceType Type>
  static const EndingTable& built() {
    static const EndingTable table(Type);
    return table;
  }

  static Square third_man(const Position& position) {
    return first_square(position.occupied() & ~position.pieces(King));
  }

  static int index_of(const Position& position) {
    return ((position.turn() * 64 + position.king(White)) * 64 + position.king(Black)) * 64 +
           third_man(position);
  }

  static std::optional<Position> position_at(int index, PieceType type) {
    const Square ours = index >> 12 & 63;
    const Square theirs = index >> 6 & 63;
    const Square piece = index & 63;
    const Color turn = index >> 18 == 0 ? White : Black;
    const bool check = has(piece_attacks(White, type, piece, bit(ours) | bit(theirs)), theirs);
    if (distance(ours, theirs) < 2 || piece == ours || piece == theirs ||
        (type == Pawn && has(kBackRanks, piece)) || (check && turn == White)) {
      return std::nullopt;
    }
    Board board{};
    board[ours] = 'K';
    board[theirs] = 'k';
    board[piece] = piece_letter(White, type);
    return position_of(board, turn, 0, 1);
  }

  explicit EndingTable(PieceType type) : plies_(kSize, kDraw) {
    // Behind the table come fixed entries, for the moves that lead out of it.
    for (int plies = kDraw; plies <= kMostPlies; ++plies)
      plies_.push_back(static_cast<int16_t>(plies));
    std::vector<int32_t> successors;
    std::vector<size_t> ends = {0};
    for (int index = 0; index < kSize; ++index) {
      if (const auto position = position_at(index, type)) {
        if (is_checkmate(*position)) plies_[index] = 0;
        for (const Move move : MoveList(*position)) {
          const Position next = position->after(move);
          successors.push_back(next.pieces(White, type) != 0 ? index_of(next)
                                                             : kSize + plies_to_mate(next) - kDraw);
        }
      }
      ends.push_back(successors.size());
    }

    for (int plies = 1; plies <= kMostPlies; ++plies) {
      const bool white = plies % 2 == 1;
      const auto sooner = [&](int32_t next) {
        return plies_[next] != kDraw && plies_[next] < plies;
      };
      for (int index = white ? 0 : kSize / 2; index < (white ? kSize / 2 : kSize); ++index) {
        const auto next = std::span(successors).subspan(ends[index], ends[index + 1] - ends[index]);
        if (plies_[index] != kDraw || next.empty()) continue;
        if (white ? std::ranges::any_of(next, sooner) : std::ranges::all_of(next, sooner)) {
          plies_[index] = static_cast<int16_t>(plies);
        }
      }
    }
  }

  std::vector<int16_t> plies_;
};

}  // namespace

Material::Material(std::string_view name) : name_(name) {
  constexpr size_t kMostMen = 20;
  int kings = 0;
  for (const char letter : name) {
    if (to_lower(letter) == 'v') continue;
    const PieceType type = piece_of_letter(letter);
    kings += type == King ? 1 : 0;
    if (type == NoPiece || kings == 0) {
      kings = 0;
      break;
    }
    letters_ += piece_letter(kings == 1 ? White : Black, type);
  }
  if (kings != 2 || letters_.size() > kMostMen) {
    fail("{} is not an ending; write each side's king and pieces, as in KRPKR, {} men at most",
         quote(name), kMostMen);
  }
}

Position Material::random_position(Random& random) const {
  for (int attempt = 0; attempt < 100'000; ++attempt) {
    Board board{};
    for (const char letter : letters_) {
      const bool pawn = to_lower(letter) == 'p';
      Square square = 0;
      do {
        square = pawn ? 8 + random.below(48) : random.below(64);
      } while (board[square] != 0);
      board[square] = letter;
    }
    const int halfmoves = random.below(1 + random.below(50));
    const auto position = position_of(board, White, halfmoves, 30 + random.below(60));
    if (!position || position->in_check() || Game(*position).outcome(true)) continue;
    return position->relative_to(kColors[random.below(2)]);
  }
  fail("there is no game left to play in the ending {}", name_);
}

Game Material::random_game(Random& random) const {
  constexpr int kPlies = 20;
  Game game(random_position(random));
  for (int attempt = 0; attempt < 4 * kPlies && game.plies() < kPlies; ++attempt) {
    const Position& position = game.position();
    const MoveList moves(position);
    if (moves.empty()) break;
    const Move move = moves[random.below(moves.size())];
    if (position.captured_by(move) == NoPiece && move.promotion() == NoPiece) game.play(move);
  }
  return game;
}

std::optional<Label> solve_ending(const Position& position) {
  if (count(position.occupied()) != 3 || position.castling_rooks() != 0) return std::nullopt;
  const Color strong = several(position.pieces(White)) ? White : Black;
  Label label{.depth = Label::kExact};
  for (const Move move : MoveList(position)) {
    const int16_t plies = EndingTable::plies_to_mate(position.after(move).relative_to(strong));
    const int mate = position.turn() == strong ? plies / 2 + 1 : -(plies + 1) / 2;
    label.moves.push_back({move, {.mate = plies == EndingTable::kDraw ? 0 : mate}});
  }
  label.choose_best();
  return label;
}

}  // namespace hunch
