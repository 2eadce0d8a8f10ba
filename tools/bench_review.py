"""How far a review's blunder marks agree with the %eval in a file of Lichess games, which the
review is not shown. Other flags, such as --no-engine, go to `hunch review`."""

import argparse
import io
import json
import math
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn

Review = dict[str, Any]
Mark = str | None


def analysed_games(path: str, most: int, every: int) -> list[chess.pgn.Game]:
    """Those with a score after each move, but for one that ends the game."""
    unpack = [str(Path(sys.executable).with_name("zstd")), "-dcfq", path]
    text = subprocess.run(unpack, stdout=subprocess.PIPE, check=True, text=True).stdout
    games = []
    for part in [part for part in text.split("[Event ") if "%eval" in part][::every]:
        game = chess.pgn.read_game(io.StringIO("[Event " + part))
        if game and all(node.eval() or node.is_end() for node in game.mainline()):
            games.append(game)
        if len(games) == most:
            break
    return games


def without_scores(game: chess.pgn.Game) -> str:
    bare = chess.pgn.Game(game.headers)
    node: chess.pgn.GameNode = bare
    for original in game.mainline():
        node = node.add_variation(original.move)
        node.set_clock(original.clock())
    return f"{bare}\n\n"


def judgement(before: chess.engine.Score, after: chess.engine.Score) -> Mark:
    """Lichess's rules, on the mover's scores."""
    first, second = before.score(), after.score()
    if first is not None and second is not None:
        loss = 1 / (1 + math.exp(-0.00368208 * first)) - 1 / (1 + math.exp(-0.00368208 * second))
        steps = [(0.15, "blunder"), (0.10, "mistake"), (0.05, "inaccuracy")]
        return next((name for least, name in steps if loss >= least), None)
    even = chess.engine.Cp(0)
    if first is None and before > even and not (second is None and after > even):
        margin = second or 0
    elif first is not None and after < even:
        margin = -first
    else:
        return None
    return "inaccuracy" if margin > 999 else "mistake" if margin > 700 else "blunder"


def lichess_marks(game: chess.pgn.Game) -> list[Mark]:
    marks = []
    # Lichess gives the start this score.
    before: chess.engine.PovScore | None = chess.engine.PovScore(chess.engine.Cp(15), chess.WHITE)
    for node in game.mainline():
        after, mover = node.eval(), not node.turn()
        marks.append(judgement(before.pov(mover), after.pov(mover)) if before and after else None)
        before = after
    return marks


def agreement(reviews: list[Review], games: list[chess.pgn.Game]) -> dict[str, float]:
    pairs = [
        (move["judgement"], true)
        for review, game in zip(reviews, games, strict=True)
        for move, true in zip(review["moves"], lichess_marks(game), strict=True)
    ]
    marked = [true for own, true in pairs if own == "blunder"]
    real = [own for own, true in pairs if true == "blunder"]
    shares = {
        "lichess_agrees": marked.count("blunder") / len(marked),
        "lichess_sees_mistake_or_blunder": (marked.count("blunder") + marked.count("mistake"))
        / len(marked),
        "lichess_sees_no_error": marked.count(None) / len(marked),
        "share_of_its_blunders_found": real.count("blunder") / len(real),
    }
    counts = {"moves": len(pairs), "marked": len(marked), "lichess_marked": len(real)}
    return counts | {name: round(share, 3) for name, share in shares.items()}


def ratings(reviews: list[Review]) -> dict[str, float]:
    sides = [review[color] for review in reviews for color in ("white", "black")]
    pairs = [(side["elo"], side["played_like"]) for side in sides if side["elo_source"] == "file"]
    usual = statistics.median(elo for elo, _ in pairs)
    return {
        "sides": len(pairs),
        "mean_error": round(statistics.mean(abs(elo - like["elo"]) for elo, like in pairs)),
        "mean_error_of_a_constant": round(statistics.mean(abs(elo - usual) for elo, _ in pairs)),
        "mean_width": round(statistics.mean(like["high"] - like["low"] for _, like in pairs)),
        "covered": round(statistics.mean(x["low"] <= elo <= x["high"] for elo, x in pairs), 3),
    }


def against_peers(reviews: list[Review]) -> dict[str, dict[str, float]]:
    """Over many players, the errors made should be about those expected."""
    sums: dict[str, dict[str, float]] = {}
    for side in [review[color] for review in reviews for color in ("white", "black")]:
        for by, name, _, errors, expected, _ in side["against_peers"] or []:
            group = sums.setdefault(by if by == "opening" else f"{by} {name}", {})
            group["made"] = group.get("made", 0) + errors
            group["expected"] = round(group.get("expected", 0) + expected, 2)
    return sums


def timing(reviews: list[Review], seconds: list[float]) -> dict[str, float]:
    """Of whole commands, one for each game."""
    plies = [len(review["moves"]) for review in reviews]
    near = [time for time, length in zip(seconds, plies, strict=True) if 70 <= length <= 90]
    report = {"seconds_per_40_moves": round(80 * sum(seconds) / sum(plies), 1)}
    if near:
        report["games_of_35_to_45_moves"] = len(near)
        report["their_median_seconds"] = round(statistics.median(near), 1)
        report["their_most_seconds"] = round(max(near), 1)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("hunch")
    parser.add_argument("file")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--every", type=int, default=1, help="take one game in this many")
    options, flags = parser.parse_known_args()
    games = analysed_games(options.file, options.games, options.every)
    if not games:
        sys.exit(f"no game of {options.file} has %eval")
    command = [options.hunch, "review", "-", "--json", "--cache", "none", *flags]
    reviews, seconds = [], []
    for game in games:
        began = time.perf_counter()
        output = subprocess.check_output(command, input=without_scores(game), text=True)
        seconds.append(time.perf_counter() - began)
        reviews += json.loads(output)["games"]
    report = {
        "games": len(games),
        "judge": reviews[0]["judge"]["name"],
        "blunders": agreement(reviews, games),
        "played_like": ratings(reviews),
        "against_peers": against_peers(reviews),
        "time": timing(reviews, seconds),
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
