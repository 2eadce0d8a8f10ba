#include <cstdlib>
#include <limits>

#include "chess/exchange.h"
#include "model/squares/features.h"

namespace hunch {
namespace {

/// What is true before any move. Material is in pawns throughout this file.
struct Baseline {
  Baseline(const BoardView& view, const MoveList& moves) : exchanges(view.position) {
    const Position& position = view.position;
    for (const Square square : Squares(position.pieces(White))) {
      hanging = std::max(hanging, view.threat[square]);
      if (view.threat[square] > 0) threatened |= bit(square);
    }
    for (const Move move : moves) {
      best_exchange = std::max(best_exchange, exchanges.of_move(move.relative_to(view.mover)));
    }
    for (const PieceType type : kPieceTypes)
      unsafe[type] = attacked_by_cheaper(position, White, type);
    in_check = position.in_check();
    mate_threatened = !in_check && has_mate_in_one(position.after_pass());
    phase = bucket(material(position, White) + material(position, Black), {25, 50, 70});
    their_pins = count(position.pinned(Black));
  }

  Exchanges exchanges;
  int hanging = 0;  ///< The most that the opponent could win if it were their move.
  Bitboard threatened = 0;
  int best_exchange = 0;
  std::array<Bitboard, 6> unsafe{};
  bool in_check = false;
  bool mate_threatened = false;
  int phase = 0;
  int their_pins = 0;
};

/// One move and the position after it.
class MoveDescriber {
 public:
  MoveDescriber(const BoardView& view, const Baseline& baseline, Move real)
      : view_(view),
        baseline_(baseline),
        before_(view.position),
        real_(real),
        move_(real.relative_to(view.mover)),
        after_(before_.after(move_)),
        type_(before_.type_at(move_.from())),
        captured_(before_.captured_by(move_)),
        exchange_(baseline.exchanges.of_move(move_)),
        checkers_(after_.checkers()),
        attacks_(after_.attacks_from(move_.to())),
        ours_(after_.attack_map(White)),
        theirs_(after_.attack_map(Black)) {}

  void write(const std::optional<Motifs>& motifs, FeatureWriter& out) const {
    write_kind(out);
    write_material(out);
    write_king_play(out);
    write_placement(out);
    write_history(out);
    if (motifs) motifs->write_move({move_, after_, exchange_, checkers_}, out);
    out.end_row();
  }

 private:
  void write_kind(FeatureWriter& out) const {
    out.grouped(type_, 6, captured_ == NoPiece ? 5 : captured_, 6);
    out.grouped(type_, 6, baseline_.phase, 4);
    out.choice_if(move_.promotion() != NoPiece, move_.promotion() - Knight, 4);
    out.choice_if(before_.is_castling(move_), move_.to() > move_.from() ? 1 : 0, 2);
    out.flag(before_.is_en_passant(move_));
    out.flag(!before_.is_castling(move_) &&
             (before_.castling_rooks() & ~after_.castling_rooks() & rank_mask(0)) != 0);
    out.choice_if(baseline_.in_check, type_ == King ? 0 : captured_ == NoPiece ? 1 : 2, 3);
  }

  void write_material(FeatureWriter& out) const {
    const Exchanges exchanges(after_);
    const Bitboard no_kings = ~after_.pieces(King);
    int hanging = 0;
    int hanging_elsewhere = 0;
    int newly_hanging = 0;
    Bitboard still_threatened = 0;
    for (const Square square : Squares(after_.pieces(White) & theirs_ & no_kings)) {
      const int loss = exchanges.threat_to(square);
      hanging = std::max(hanging, loss);
      if (square == move_.to() || loss == 0) continue;
      still_threatened |= bit(square);
      hanging_elsewhere = std::max(hanging_elsewhere, loss);
      if (loss > view_.threat[square]) newly_hanging = std::max(newly_hanging, loss);
    }
    int threat = 0;
    int threats = checkers_ != 0 ? 1 : 0;
    bool uncovered = false;
    for (const Square square : Squares(after_.pieces(Black) & ours_ & no_kings)) {
      const int gain = exchanges.threat_to(square);
      if (gain <= view_.threat[square]) continue;
      threat = std::max(threat, gain);
      ++threats;
      uncovered = uncovered || !has(attacks_, square);
    }

    const int safe = exchange_ >= 0 ? 1 : 0;
    const int taken = kPieceValues[captured_];
    out.grouped(captured_ == NoPiece ? 0 : 1, 2, balance(exchange_), kBalances);
    out.choice(amount(baseline_.best_exchange - std::max(exchange_, 0)), kAmounts);
    out.grouped_if(threat > 0, safe, 2, amount(threat) - 1, kAmounts - 1);
    out.choice_if(threats > 1, safe, 2);
    out.choice_if(uncovered, safe, 2);
    out.choice(amount(hanging_elsewhere), kAmounts);
    out.choice(amount(newly_hanging) - 1, kAmounts - 1);
    out.choice(balance(baseline_.hanging - hanging), kBalances);
    out.choice(balance(taken - hanging), kBalances);
    out.choice_if(threat > 0 && hanging_elsewhere > 0, bucket(threat - hanging_elsewhere, {0, 1}),
                  3);
    out.choice(amount(view_.threat[move_.from()]) - 1, kAmounts - 1);
    out.flag((baseline_.threatened & ~bit(move_.from()) & ~still_threatened) != 0);
  }

  void write_king_play(FeatureWriter& out) const {
    const int replies = count_moves(after_, 5);
    const bool check = checkers_ != 0;
    const int safe = exchange_ >= 0 ? 1 : 0;
    out.grouped_if(check, safe, 2, several(checkers_) ? 2 : has(checkers_, move_.to()) ? 0 : 1, 3);
    out.grouped_if(check || replies < 5, check ? 1 : 0, 2, replies, 5);

    const bool allows_mate = has_mate_in_one(after_);
    out.choice((allows_mate ? 1 : 0) + (baseline_.mate_threatened ? 2 : 0) - 1, 3);
    out.choice_if(!check && has_mate_in_one(after_.after_pass()), safe, 2);

    const Square king = after_.king(Black);
    const Bitboard zone = king_attacks(king);
    const int steps = distance(move_.to(), king);
    out.choice(steps - 1, 7);
    out.grouped(type_, 6, bucket(steps - distance(move_.from(), king), {0, 1}), 3);
    out.choice(count(attacks_ & zone) - 1, 3);
    const Bitboard flights = zone & ~after_.pieces(Black);
    out.choice(bucket(count(flights & ours_) - count(flights & view_.attacked[White]), {0, 1, 2}),
               4);
  }

  void write_placement(FeatureWriter& out) const {
    const Square from = move_.from();
    const Square to = move_.to();
    const auto direction = [](int change) { return bucket(change, {0, 1}); };
    out.grouped(type_, 6, direction(rank_of(to) - rank_of(from)), 3);
    const auto off_centre = [](Square square) { return std::abs(2 * file_of(square) - 7); };
    out.choice(direction(off_centre(from) - off_centre(to)), 3);
    out.choice(distance(from, to) - 1, 7);

    const int mobility = count(attacks_ & ~after_.pieces(White));
    const int mobility_before = count(view_.attacks[from] & ~before_.pieces(White));
    out.choice_if(type_ != Pawn, bucket(mobility, {2, 4, 6, 9, 13}), 6);
    out.choice(bucket(mobility - mobility_before, {-3, 0, 1, 4}), 5);
    out.choice(bucket(count(ours_) - count(view_.attacked[White]), {-3, -1, 0, 1, 2, 4}), 7);

    const auto contact = [&](Square square, Bitboard defended, Bitboard attacked) {
      const int pressure = has(baseline_.unsafe[type_], square) ? 2 : has(attacked, square) ? 1 : 0;
      return 2 * pressure + (has(defended, square) ? 1 : 0);
    };
    out.grouped(type_, 6, contact(to, ours_, theirs_), 6);
    out.choice(contact(from, view_.attacked[White], view_.attacked[Black]), 6);

    const Bitboard new_targets = attacks_ & ~view_.attacks[from];
    for (const PieceType target : {Pawn, Knight, Bishop, Rook, Queen}) {
      const Bitboard hit = new_targets & after_.pieces(Black, target);
      out.choice_if(hit != 0, (hit & ~theirs_) != 0 ? 2 : type_ == Pawn ? 1 : 0, 3);
    }
    out.flag((new_targets & after_.pieces(White) & theirs_) != 0);
    out.flag(count(after_.pinned(Black)) > baseline_.their_pins);
    const Bitboard heavy = after_.pieces(Black, Queen) | after_.pieces(Black, Rook);
    bool x_rays = false;
    for (const Square square : Squares(heavy))
      x_rays |= (after_.shields(square, bit(to)) & after_.pieces(Black)) != 0;
    out.flag(x_rays);
    const bool passed = move_.promotion() != NoPiece || has(passed_pawns(after_, White), to);
    out.choice_if(passed, rank_of(to) - 2, 6);
  }

  void write_history(FeatureWriter& out) const {
    const auto& theirs = view_.history[0];
    const auto& ours = view_.history[1];
    out.choice_if(theirs && theirs->to() == move_.to(), view_.last_captured == NoPiece ? 0 : 1, 2);
    out.flag(theirs && has(attacks_, theirs->to()));
    out.flag(theirs && has(view_.attacks[theirs->to()], move_.from()));
    out.choice(theirs ? distance(theirs->to(), move_.to()) - 1 : FeatureWriter::kAbsent, 5);
    out.choice_if(ours && ours->to() == move_.from(), ours && ours->from() == move_.to() ? 1 : 0,
                  2);
    out.flag(ours && has(between(move_.from(), move_.to()) | bit(move_.to()), ours->from()));
    out.choice(view_.game.occurrences(view_.game.position().after(real_)) - 1, 2);
  }

  const BoardView& view_;
  const Baseline& baseline_;
  const Position& before_;
  Move real_;  ///< Not flipped.
  Move move_;
  Position after_;
  PieceType type_;
  PieceType captured_;
  int exchange_;
  Bitboard checkers_;
  Bitboard attacks_;  ///< Of the moved piece.
  Bitboard ours_;     ///< Every square that the mover then attacks.
  Bitboard theirs_;
};

}  // namespace

void write_move_features(const BoardView& view, const std::optional<Motifs>& motifs,
                         const MoveList& moves, FeatureWriter& out) {
  const Baseline baseline(view, moves);
  for (const Move move : moves) MoveDescriber(view, baseline, move).write(motifs, out);
}

}  // namespace hunch
