"""Lichess's games, puzzles and evaluations as Hugging Face has them, turned into what Hunch reads.

python -m hunch.parquet FILE_OR_FOLDER... | hunch data build - -o FOLDER
"""

import argparse
import csv
import datetime
import io
import itertools
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from hunch._library import Error, Text

Row = dict[str, Any]
Layout = Callable[[Iterator[Row]], Iterator[str]]
PUZZLE_COLUMNS = ["PuzzleId", "FEN", "Moves", "Rating", "Themes"]


def _tag_value(value: object) -> str:
    if isinstance(value, datetime.date):
        return value.strftime("%Y.%m.%d")
    if isinstance(value, datetime.time):
        return value.strftime("%H:%M:%S")
    # pandas stores whole numbers as floats once one of them is missing.
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')


def _games(rows: Iterator[Row]) -> Iterator[str]:
    for row in rows:
        moves = row.pop("movetext") or ""
        known = {name: value for name, value in row.items() if value is not None and name.isalnum()}
        tags = "".join(f'[{name} "{_tag_value(value)}"]\n' for name, value in known.items())
        result = row.get("Result") or "*"
        yield f"{tags}\n{moves}{'' if moves.rstrip().endswith(result) else ' ' + result}\n\n"


def _puzzles(rows: Iterator[Row]) -> Iterator[str]:
    cells = ([row.get(name) for name in PUZZLE_COLUMNS] for row in rows)
    header: list[Any] = list(PUZZLE_COLUMNS)
    for values in itertools.chain([header], cells):
        line = io.StringIO()
        words = (" ".join(value) if isinstance(value, list) else value for value in values)
        csv.writer(line, lineterminator="\n").writerow(words)
        yield line.getvalue()


def _evaluations(rows: Iterator[Row]) -> Iterator[str]:
    """There is a row for each line of each search, and those of one position lie together."""
    for fen, lines in itertools.groupby(rows, lambda row: row["fen"]):
        searches: dict[tuple[int, int | None], list[Row]] = {}
        for line in lines:
            variation = {key: line.get(key) for key in ("line", "cp", "mate")}
            searches.setdefault((line["depth"], line.get("knodes")), []).append(variation)
        evals = [{"depth": depth, "pvs": pvs} for (depth, _), pvs in searches.items()]
        yield json.dumps({"fen": fen, "evals": evals}) + "\n"


LAYOUTS: dict[Layout, set[str]] = {
    _games: {"movetext"},
    _puzzles: {"FEN", "Moves"},
    _evaluations: {"fen", "line", "depth"},
}


def _files(paths: Iterable[Text]) -> Iterator[Path]:
    for path in map(Path, paths):
        found = sorted(path.rglob("*.parquet")) if path.is_dir() else [path]
        if not found:
            raise Error(f"{path} holds no Parquet file")
        yield from found


def to_text(paths: Iterable[Text]) -> Iterator[str]:
    """PGN for games, CSV for puzzles, or JSON Lines for evaluations, a record at a time."""
    try:
        import pyarrow  # type: ignore[import-not-found]
        import pyarrow.parquet  # type: ignore[import-not-found]
    except ImportError as error:
        raise Error("reading Parquet needs pyarrow: pip install pyarrow") from error

    def layout_of(path: Path) -> Layout:
        names = pyarrow.parquet.read_schema(path).names
        for layout, needed in LAYOUTS.items():
            if needed <= set(names):
                return layout
        raise Error(f"{path} holds neither games, puzzles nor evaluations; its columns are {names}")

    path: Path | None = None

    def rows() -> Iterator[Row]:
        nonlocal path
        for path in files:
            for batch in pyarrow.parquet.ParquetFile(path).iter_batches(4096):
                yield from batch.to_pylist()

    files, layouts = list(_files(paths)), set()
    try:
        for path in files:
            layouts.add(layout_of(path))
        if len(layouts) != 1:
            raise Error("give games, puzzles or evaluations, but only one of these kinds at a time")
        yield from layouts.pop()(rows())
    except (OSError, pyarrow.ArrowException) as error:
        raise Error(f"cannot read {path}: {error}") from error


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m hunch.parquet",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    try:
        sys.stdout.buffer.writelines(text.encode() for text in to_text(parser.parse_args().paths))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough. This keeps Python from complaining as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Error as error:
        sys.exit(f"hunch.parquet: {error}")


if __name__ == "__main__":
    main()
