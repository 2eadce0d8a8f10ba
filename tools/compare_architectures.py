"""Trains every family, and then every trunk, for the same time, and prints a table of each.
What is finished is not repeated."""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
HUNCH = os.environ.get("HUNCH", str(ROOT / "build/bin/hunch"))

# One size, one recipe and all the games, in place of each preset's own.
SIZE = ["model.width=64", "model.depth=4", "model.heads=4"]
RECIPE = ["optimizer=muon", "muon_lr=0.005", "adam_lr=0.004", "schedule=plateau", "warmup=0.02"]
RECIPE += ["warmup_steps=0", "decay=0.7", "final_rate=0", "ema=0.9", "patience=0", "batch=128"]
RECIPE += ["validation_positions=0"]
ALL_GAMES = ["data.filter={}", "data.split=''"]
# What `hunch-plain` changes, as settings.
PLAIN_TABLE = (ROOT / "presets/hunch-plain.toml").read_text().partition("[model]\n")[2]
PLAIN = [f"model.{line}" for line in PLAIN_TABLE.splitlines()]

FAMILIES = {
    "hunch-plain": [],
    "chessbook": ["model.dynamic_bias=16", "model.policy_width=64"],
    "maia1": ["model.width=32", "model.policy_width=32"],
    "maia3": ["model.dynamic_bias=16"],
    "chess-gpt-16m": [],
    "chess-gpt-plain": [],
    "chess-gpt-white": [],
    "chess-gpt-moves": ["train.batch=1024"],
    "recurrent": ["model.depth=1", "model.iterations=4"],
    "scaling-small": [],
    "athena-small": [],
}
TRUNKS = ["hunch-strong", "resnet", "vit", "mamba"]


def hunch(*arguments: object) -> Any:
    command = [HUNCH, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def percent(share: float | None, interval: list[float] | None = None) -> str:
    margin = f" ±{50 * (interval[1] - interval[0]):.1f}" if interval else ""
    return "" if share is None else f"{100 * share:.1f}%{margin}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles, "Examples", "Parameters", "MFLOP", "ms")
    print("|---" * (len(titles) + 4) + "|")


def train(options: argparse.Namespace, preset: str, data: Path, settings: list[str]) -> list[str]:
    """Returns the cells that both tables end with."""
    run = options.output / preset
    recipe = [f"train.{setting}" for setting in RECIPE]
    flags = ["--preset", preset, "--data", data, "-o", run, "--minutes", options.minutes]
    seen = hunch("train", *flags, "--threads", 1, "--set", *recipe, *settings)["positions"]
    info = hunch("model", "info", "--model", run)
    speed = hunch("bench", "--model", run, "--seconds", 1)
    cost = [f"{info['flops'] / 1e6:.0f}", f"{speed['ms_per_prediction']:.2f}"]
    return [f"{seen:,}", f"{info['parameters']:,}", *cost]


def compare_families(options: argparse.Namespace, games: Path, labels: Path) -> None:
    print_head("Preset", "Top-1", "Top-5", "Log loss", "Illegal mass", "Elo")
    for preset, changes in FAMILIES.items():
        # Athena learns only from scores.
        data, filters = (labels, []) if preset.startswith("athena") else (games, ALL_GAMES)
        cost = train(options, preset, data, [*SIZE, *filters, *changes])
        model = ["--model", options.output / preset]
        moves = hunch("eval", "moves", options.test, "--positions", 8000, *model)["all"]
        # At its lowest level, Stockfish picks its move at depth 1.
        opponent = ["--levels", 1350, "--nodes", 500, "--games", 150, "--temperature", 0]
        match = hunch("eval", "match", *model, *opponent)
        elo = f"{match['elo']:.0f}"
        if match.get("elo_bound"):
            elo = f"under {elo}" if match["elo"] < 1350 else f"over {elo}"
        else:
            elo += f" ±{(match['elo_ci95'][1] - match['elo_ci95'][0]) / 2:.0f}"
        shares = [percent(moves["top1"], moves["ci95"]["top1"]), percent(moves["top5"])]
        loss, illegal = f"{moves['log_loss']:.2f}", percent(moves["illegal_mass"])
        print_row(f"`{preset}`", *shares, loss, illegal, elo, *cost)


def compare_trunks(options: argparse.Namespace, labels: Path) -> None:
    print_head("Preset", "Puzzles solved")
    for preset in TRUNKS:
        cost = train(options, preset, labels, PLAIN)
        found = hunch("eval", "puzzles", options.puzzles, "--model", options.output / preset)["all"]
        print_row(f"`{preset}`", percent(found["accuracy"], found["ci95"]["accuracy"]), *cost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", help="to train on, and to have Stockfish label")
    parser.add_argument("--test", required=True, help="other games")
    parser.add_argument("--puzzles", required=True)
    parser.add_argument("--minutes", type=float, default=1, help="for each row, on one thread")
    parser.add_argument("--labels", type=int, default=20_000, help="positions")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()

    games, labels = options.output / "games", options.output / "labels"
    if not (games / "manifest.json").exists():
        hunch("data", "build", *options.games, "-o", games)
    if not (labels / "manifest.json").exists():
        search = ["--all-moves", "--depth", 3]
        hunch("data", "label", games, "-o", labels, "--positions", options.labels, *search)
    compare_families(options, games, labels)
    compare_trunks(options, labels)


if __name__ == "__main__":
    main()
