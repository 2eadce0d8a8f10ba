"""A UCI engine that counts material, and that crashes or hangs on the searches it is told to.

With FAKE_REMEMBERS set, each score is raised by the number of searches since `ucinewgame`.
FAKE_POSITIONS names a file to list the positions in.
"""

import os
import sys
import time
from pathlib import Path

import chess

VALUES = [0, 100, 300, 300, 500, 900, 0]


def score(board, move):
    """Declining to capture costs as much as the best capture is worth."""
    return VALUES[board.piece_type_at(move.to_square) or 0]


def main():
    log = Path(os.environ["FAKE_LOG"])
    board = chess.Board()
    remembered = 0
    for line in sys.stdin:
        words = line.split()
        if words[0] == "uci":
            print("id name Fake 1\noption name MultiPV type spin default 1 min 1 max 500")
            print("option name UCI_Elo type spin default 1350 min 1350 max 1400\nuciok")
        elif words[0] == "isready":
            print("readyok")
        elif words[0] == "ucinewgame":
            remembered = 0
        elif words[0] == "position":
            board = chess.Board(" ".join(words[2:8]))
            for move in words[9:]:
                board.push_uci(move)
            if positions := os.environ.get("FAKE_POSITIONS"):
                with open(positions, "a") as file:
                    print(board.fen(), file=file)
        elif words[0] in ("go", "setoption"):
            with log.open("a") as file:
                file.write(line)
        if words[0] == "go":
            number = str(log.read_text().count("go "))
            if os.environ.get("FAKE_CRASH") in (number, "always"):
                os.abort()
            if os.environ.get("FAKE_HANG") == number:
                time.sleep(1000)
            for move in board.legal_moves:
                print(f"info depth 1 score cp {score(board, move) + remembered} pv {move}")
                print(f"info depth 2 score cp 999 lowerbound pv {move}")
            print("bestmove", max(board.legal_moves, key=lambda move: score(board, move)))
            remembered += "FAKE_REMEMBERS" in os.environ
        sys.stdout.flush()


if __name__ == "__main__":
    main()
