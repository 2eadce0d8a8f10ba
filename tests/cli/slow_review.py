"""A review's marks and sentences against a far deeper search, and Stockfish's WebAssembly build."""

import math
import re
import shutil
from pathlib import Path

import chess
import chess.engine

from statements import check_review

DEEP = chess.engine.Limit(nodes=1_000_000)
ROOT = Path(__file__).parents[2]


def test_marks_and_reasons_stand_up_to_a_deep_search(hunch, stockfish, real_data):
    path = real_data / "games/validation-2013.pgn.zst"
    reviews = hunch.json("review", path, *stockfish, "--max-games", 20)["games"]
    assert len(set().union(*map(check_review, reviews))) >= 6
    blunders, mates, tactics = [], [], []
    with chess.engine.SimpleEngine.popen_uci(stockfish[1]) as engine:

        def search(fen, san=None):
            board = chess.Board(fen)
            moves = [board.parse_san(san)] if san else None
            return engine.analyse(board, DEEP, root_moves=moves)["score"].relative

        def chance(score):
            return 1 / (1 + math.exp(-0.00368208 * score.score(mate_score=5000)))

        for review in reviews:
            for move, before in zip(review["moves"], review["positions"], strict=False):
                if move["judgement"] != "blunder":
                    continue
                best, reply = search(before["fen"]), search(move["fen"])
                blunders.append(chance(best) + chance(reply) - 1 >= 0.05)
                for reason in move["reasons"]:
                    allows = reason["kind"].startswith("allows")
                    if reason["kind"].endswith("mate"):
                        moves = int(re.search(r"\d+", reason["text"])[0])
                        mates.append((reply if allows else best) >= chess.engine.Mate(moves + 2))
                        continue
                    # The tactic alone makes the move an error.
                    san = re.match(r"It \w+ (\S+),", reason["text"])[1]
                    tactic = search(move["fen"] if allows else before["fen"], san)
                    tactics.append(chance(tactic) + chance(best if allows else reply) - 1 >= 0.05)
    for verdicts in (blunders, mates, tactics):
        assert len(verdicts) >= 5 and sum(verdicts) >= 0.97 * len(verdicts)


def test_the_webassembly_build_judges_without_a_path(hunch, tmp_path):
    for name in (".pixi", "build/stockfish"):
        (tmp_path / "build/bin").mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(ROOT / name)
    flags = [
        "review",
        "-",
        "--engine",
        shutil.copy(ROOT / "tools/stockfish", tmp_path / "build/bin"),
    ]
    (game,) = hunch.json(*flags, stdin="1. e4 e5 2. Nf3 Qg5 3. Nxg5 1-0")["games"]
    assert game["judge"]["name"].startswith("Stockfish 18")
    assert [move["judgement"] for move in game["moves"]] == [None, None, None, "blunder", None]
