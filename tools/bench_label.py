"""What warm searches save against cold ones, and how well the labels agree with a deep search."""

import argparse
import contextlib
import json
import math
import random
import resource
import shelve
import shutil
import subprocess
import tempfile
from collections.abc import MutableMapping
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine
import chess.pgn

# The flags of the cold labelling, and of the warm one that is set against it.
COMPARISONS = [
    ("", ""),
    ("--top 3", "--top 3"),
    ("--all-moves", "--all-moves"),
    ("--depth 6", "--depth 6"),
    ("--top 3 --depth 6", "--top 3 --depth 6"),
    ("--top 3 --depth 6", "--top 3 --depth 5"),
    ("--top 3 --depth 6", "--top 3 --depth 4"),
]


@dataclass
class Example:
    board: chess.Board
    game: int
    played: str


@dataclass
class Labelling:
    seconds: float  # Of processor time, the engine's included.
    best: dict[str, str]  # By EPD.
    chances: dict[str, dict[str, float]]  # By EPD and move.


class Judge:
    """Sees the board with the colours swapped, or its search would begin as a cold label's does."""

    def __init__(
        self, engine: chess.engine.SimpleEngine, nodes: int, kept: MutableMapping[str, str]
    ) -> None:
        self.engine, self.nodes, self.kept = engine, nodes, kept

    def search(self, board: chess.Board, only: str | None = None) -> tuple[str, float]:
        """The best move, or the one given, and the mover's chance to win after it."""
        nodes = self.nodes // 4 if only else self.nodes
        key = f"{self.engine.id['name']} {nodes} {board.fen()} {only}"
        if key not in self.kept:
            moves = [chess.Move.from_uci(mirrored(only))] if only else None
            limit = chess.engine.Limit(nodes=nodes)
            info = self.engine.analyse(board.mirror(), limit, root_moves=moves, game=key)
            centipawns = info["score"].relative.score(mate_score=20_000)
            chance = 1 / (1 + math.exp(-0.00368208 * centipawns))
            self.kept[key] = f"{mirrored(info['pv'][0].uci())} {chance}"
        move, stored = self.kept[key].split()
        return move, float(stored)

    def chance_after(self, board: chess.Board, move: str) -> float:
        best, chance = self.search(board)
        return chance if move == best else min(chance, self.search(board, move)[1])


def mirrored(move: str) -> str:
    return move.translate(str.maketrans("12345678", "87654321"))


def copy_games(source: Path, count: int, target: Path) -> dict[str, Example]:
    """Gives each distinct position by its EPD, with the first game that has it."""
    examples: dict[str, Example] = {}
    with source.open(encoding="utf-8") as file, target.open("w", encoding="utf-8") as out:
        for number in range(count):
            if (game := chess.pgn.read_game(file)) is None:
                break
            print(game, end="\n\n", file=out)
            board = game.board()
            for move in game.mainline_moves():
                examples.setdefault(board.epd(), Example(board.copy(stack=0), number, move.uci()))
                board.push(move)
    return examples


def processor_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def label(hunch: str, engine: str, games: Path, flags: str) -> Labelling:
    """The time leaves out starting the programs, which a long labelling does not notice."""
    folder = str(games.with_name("labels"))
    command = [hunch, "data", "label", str(games), "-o", folder, "--overwrite", "--threads", "1"]
    command += ["--engine", engine, *flags.split()]
    starting = processor_seconds([*command, "--positions", "1"])
    labelling = Labelling(processor_seconds(command) - starting, {}, {})
    for line in subprocess.check_output([hunch, "data", "export", folder, "-o", "-"]).splitlines():
        row = json.loads(line)
        epd = chess.Board(row["fen"]).epd()
        labelling.best[epd] = row["move"]
        labelling.chances[epd] = {each["move"]: each["win_probability"] for each in row["scores"]}
    return labelling


def measure(
    labelling: Labelling, examples: dict[str, Example], judge: Judge, every_move: bool
) -> dict[str, list[float]]:
    """Each figure for each example. The played move stands for the moves other than the best."""
    figures: dict[str, list[float]] = {}
    for epd, example in examples.items():
        move, chances = labelling.best[epd], labelling.chances[epd]
        best, chance = judge.search(example.board)
        row = {
            "same_move": float(move == best),
            "regret": chance - judge.chance_after(example.board, move),
            "score_error": abs(chances[move] - chance),
        }
        if every_move:
            true = judge.chance_after(example.board, example.played)
            row["played_move_error"] = abs(chances[example.played] - true)
        for name, value in row.items():
            figures.setdefault(name, []).append(value)
    return figures


def compare(cold: list[float], warm: list[float], games: list[int]) -> dict[str, object]:
    """The 95% interval of the paired difference, by drawing whole games again."""
    by_game: dict[int, list[float]] = {}
    for before, after, game in zip(cold, warm, games, strict=True):
        by_game.setdefault(game, []).append(after - before)
    totals = [(sum(each), len(each)) for each in by_game.values()]
    rng = random.Random(0)
    draws = (rng.choices(totals, k=len(totals)) for _ in range(2000))
    means = sorted(sum(total for total, _ in draw) / sum(n for _, n in draw) for draw in draws)
    return {
        "cold": round(sum(cold) / len(cold), 4),
        "warm": round(sum(warm) / len(warm), 4),
        "difference": [round(means[50], 4), round(means[-51], 4)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hunch")
    parser.add_argument("file", type=Path, help="plain PGN")
    parser.add_argument("--games", type=int, default=25)
    parser.add_argument("--nodes", type=int, default=100_000, help="of the deep search")
    parser.add_argument("--engine", default=shutil.which("stockfish") or "/usr/games/stockfish")
    parser.add_argument("--keep", help="a file that keeps the deep searches for the next run")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        engine = stack.enter_context(chess.engine.SimpleEngine.popen_uci(options.engine))
        kept = stack.enter_context(shelve.open(options.keep or str(folder / "searches")))
        judge = Judge(engine, options.nodes, kept)
        examples = copy_games(options.file, options.games, folder / "games.pgn")
        if not examples:
            parser.error(f"{options.file} holds no game with a move")
        games = [example.game for example in examples.values()]
        runs: dict[str, Labelling] = {}
        rows = []
        for cold_flags, warm_flags in COMPARISONS:
            pair = [f"--cold {cold_flags}".strip(), warm_flags]
            for flags in pair:
                if flags not in runs:
                    runs[flags] = label(options.hunch, options.engine, folder / "games.pgn", flags)
            every_move = "--top" in cold_flags or "--all-moves" in cold_flags
            cold, warm = (measure(runs[flags], examples, judge, every_move) for flags in pair)
            seconds = [runs[flags].seconds / len(examples) for flags in pair]
            rows.append(
                {
                    "flags": pair,
                    "seconds_a_position": [round(each, 5) for each in seconds],
                    "speed_ratio": round(seconds[0] / seconds[1], 2),
                    **{name: compare(cold[name], warm[name], games) for name in cold},
                }
            )
        report = {
            "games": len(set(games)),
            "positions": len(examples),
            "judge": f"{engine.id['name']}, nodes {options.nodes}",
            "comparisons": rows,
        }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
