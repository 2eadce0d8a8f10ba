"""An outside model that plays the first legal move among its arguments, and sees an even game."""

import json
import sys

import chess

for line in sys.stdin:
    request = json.loads(line)
    board = chess.Board(request["fen"])
    for move in request["moves"]:
        board.push_uci(move)
    legal = [move.uci() for move in board.legal_moves]
    chosen = next(move for move in sys.argv[1:] + legal if move in legal)
    print(json.dumps({"moves": [{"uci": chosen, "p": 1}], "wdl": {"draw": 1}}), flush=True)
