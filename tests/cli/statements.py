"""Holds what a review says against python-chess, and against the rest of the same review."""

import re

import chess
import chess.engine

VALUES = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 100}
PIECE = r"(\w+) on ([a-h][1-8])"


def score_of(evaluation, color):
    white = (
        chess.engine.Mate(evaluation["mate"])
        if "mate" in evaluation
        else chess.engine.Cp(evaluation["cp"])
    )
    return chess.engine.PovScore(white, chess.WHITE).pov(color)


def candidate(position, uci):
    (found,) = (each for each in position["candidates"] if each["uci"] == uci)
    return found


def mates_within(board, moves):
    """Whether the side to move can force it, by trying everything."""
    for move in board.legal_moves:
        board.push(move)
        done = board.is_checkmate() or (moves > 1 and is_mated_within(board, moves - 1))
        board.pop()
        if done:
            return True
    return False


def is_mated_within(board, moves):
    replies = list(board.legal_moves)
    for reply in replies:
        board.push(reply)
        mated = mates_within(board, moves)
        board.pop()
        if not mated:
            return False
    return bool(replies)


def named_squares(board, text, color):
    """The squares of the pieces that a sentence names, which must all be there."""
    squares = []
    for name, square in re.findall(PIECE, text):
        squares.append(chess.parse_square(square))
        assert board.piece_at(squares[-1]) == chess.Piece(chess.PIECE_NAMES.index(name), color)
    return squares


def check_tactic(board, kind, text):
    """`board` has the player of the tactic to move."""
    move = board.parse_san(re.match(r"It \w+ (\S+),", text)[1])
    victim = not board.turn
    after = board.copy()
    after.push(move)
    if kind == "hanging_piece":
        assert named_squares(board, text, victim) == [move.to_square]
        taken, taker = (
            VALUES[chess.piece_name(board.piece_type_at(square))]
            for square in (move.to_square, move.from_square)
        )
        assert taken > taker or all(m.to_square != move.to_square for m in after.legal_moves)
        return
    targets = named_squares(after, text, victim)
    assert len(set(targets)) == (2 if kind == "fork" else 1)
    assert all(target in after.attacks(move.to_square) for target in targets)
    if kind == "pin" and text.endswith("to the queen."):
        after.remove_piece_at(targets[0])
        assert after.attacks(move.to_square) & after.pieces(chess.QUEEN, victim)
    elif kind == "pin":
        assert after.is_pinned(victim, targets[0])


def check_reasons(before, move):
    board, after = chess.Board(before["fen"]), chess.Board(move["fen"])
    kinds = [reason["kind"] for reason in move["reasons"]]
    for kind, reason in zip(kinds, move["reasons"], strict=True):
        verb, what = kind.split("_", 1)
        where = after if verb == "allows" else board
        if what != "mate":
            assert move["judgement"]
            check_tactic(where, what, reason["text"])
        elif (moves := int(re.fullmatch(rf"It {verb} mate in (\d+)\.", reason["text"])[1])) <= 2:
            assert mates_within(where, moves)
    if mates_within(board, 1) and not after.is_checkmate():
        assert "misses_mate" in kinds
    if mates_within(after, 1) and before["candidates"][0]["chance"] > 0:
        assert "allows_mate" in kinds


def check_review(review):
    """Returns the kinds of reason that it gave."""
    positions = review["positions"]
    for move, before, after in zip(review["moves"], positions, positions[1:], strict=False):
        best, played = before["candidates"][0], candidate(before, move["uci"])
        own = after["objective"] if move["color"] == "white" else 1 - after["objective"]
        assert abs(played["chance"] - own) < 2e-4
        assert abs(best["chance"] - played["chance"] - move["loss"]) < 2e-4
        for each in before["candidates"]:
            assert each["chance"] <= best["chance"]
            assert ("mate" in each["eval"]) == (each["chance"] in (0, 1))
        if before["findable"]:
            findable = candidate(before, before["findable"])
            assert findable["p"] >= 0.1 and best["chance"] - findable["chance"] < 0.075
            assert findable != played or not (move["judgement"] or move["reasons"])
        if move["judgement"]:
            assert played != best and move["loss"] > 0.02
        if move["san"].endswith("#"):
            assert played["chance"] == 1 and not move["judgement"] and not move["reasons"]
        check_reasons(before, move)
    for ply in review["lessons"]:
        move = review["moves"][ply]
        assert move["judgement"] in ("mistake", "blunder") and move["p_stronger"] < move["p"]
    return {reason["kind"] for move in review["moves"] for reason in move["reasons"]}
