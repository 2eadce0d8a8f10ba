"""Hunch's files in the tools that researchers have. `./run test-research` provides those."""

import datetime
import json
import subprocess
import sys

import huggingface_hub
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

TINY = ["--preset", "hunch", "--set", "model.width=16", "model.depth=1", "train.batch=16"]
TINY += ["train.log_steps=2", "train.validation_positions=32", "data.validation=0.1"]
FEN = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -"


def test_pandas_reads_both_tables_alike_and_joins_them_to_an_export(hunch, pgn, tmp_path):
    hunch.run("data", "build", pgn, "-o", tmp_path / "set")
    for name in ["moves.csv", "moves.jsonl"]:
        hunch.run("eval", "moves", tmp_path / "set", "--positions", 300, "--dump", tmp_path / name)
    hunch.run("data", "export", pgn, "-o", tmp_path / "all.csv")
    table = pd.read_csv(tmp_path / "moves.csv")
    lines = pd.read_json(tmp_path / "moves.jsonl", lines=True, convert_dates=False)
    assert list(table.columns) == list(lines.columns) and table.columns[0] == "file"
    filled = list(table.dropna(axis="columns", how="all").columns)
    pd.testing.assert_frame_equal(table[filled], lines[filled], check_dtype=False)
    assert "Zoë" in set(table["player"]) and table["rank"].dtype.kind == "i"
    joined = table.merge(pd.read_csv(tmp_path / "all.csv"), on=["file", "game", "ply"])
    assert len(joined) == 300
    assert all(joined[f"{key}_x"].equals(joined[f"{key}_y"]) for key in ["fen", "elo", "clock"])


def test_tensorboard_reads_a_run_that_was_resumed(hunch, pgn, tmp_path):
    run = tmp_path / "run"
    hunch.run("train", "--data", pgn, "-o", run, "--steps", 4, *TINY)
    with (run / "metrics.jsonl").open("a") as log:
        print('{"step": 99, "seconds": 9, "loss": 9}', file=log)
    hunch.run("train", "-o", run, "--steps", 8)
    lines = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    events = EventAccumulator(str(run)).Reload()
    losses = events.Scalars("train/loss")
    assert [each.step for each in losses] == [line["step"] for line in lines] == [1, 2, 4, 6, 8]
    assert [each.value for each in losses] == pytest.approx([line["loss"] for line in lines])
    assert sorted(each.wall_time for each in losses) == [each.wall_time for each in losses]
    last = events.Scalars("validation/policy_loss")[-1]
    assert (last.step, last.value) == (8, pytest.approx(lines[-1]["validation"]["policy_loss"]))


def test_the_hub_reads_a_model_card(hunch, pgn, tmp_path):
    games = tmp_path / "<b>[x](y)|.pgn"
    games.write_bytes(pgn.read_bytes())
    run, path = tmp_path / "mine", tmp_path / "README.md"
    trained = hunch.json("train", "--data", games, "-o", run, "--steps", 2, *TINY)
    hunch.run("model", "card", "--model", run, "--license", 'a: "b"', "-o", path)
    card = huggingface_hub.ModelCard.load(path)
    assert (card.data.license, card.data.library_name) == ('a: "b"', "hunch")
    info = hunch.json("model", "info", "--model", run)
    for fact in ["# mine", info["identity"], f"{info['parameters']:,}", r"\<b\>\[x\](y)\|.pgn"]:
        assert fact in card.text
    assert f"{trained['validation']['policy_loss']:.4g}" in card.text
    assert str(tmp_path) not in card.text
    assert (
        huggingface_hub.ModelCard(hunch.run("model", "card", "--model", run).stdout).data.license
        is None
    )
    assert huggingface_hub.ModelCard(hunch.run("model", "card").stdout).data.license == "mit"
    assert "--overwrite" in hunch.error("model", "card", "-o", path)


def converted(*paths, status=0):
    command = [sys.executable, "-m", "hunch.parquet", *paths]
    done = subprocess.run(command, capture_output=True, timeout=300)
    assert done.returncode == status, done.stderr
    return done.stdout if status == 0 else done.stderr.decode()


def exported(hunch, text, *flags):
    lines = hunch.run("data", "export", "-", "-o", "-", *flags, stdin=text).stdout.splitlines()
    return [json.loads(line) for line in lines]


def write(path, rows, **types):
    table = pa.Table.from_pylist(rows)
    fields = [pa.field(field.name, types.get(field.name, field.type)) for field in table.schema]
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(table.cast(pa.schema(fields)), path)
    return path


def test_games_in_parquet_are_the_games_in_pgn(hunch, tmp_path):
    moves = "1. e4 { [%clk 0:03:00] } 1... e5 { [%clk 0:03:00] } 2. Nf3 { [%clk 0:02:51] } 0-1"
    row = {
        "Site": "https://lichess.org/abcd1234",
        "White": 'Zoë "Z" \\',
        "Black": "Bob",
        "Result": "0-1",
        "WhiteTitle": None,
        "WhiteElo": 1234,
        "BlackElo": None,
        "UTCDate": datetime.date(2024, 2, 29),
        "UTCTime": datetime.time(7, 8, 9),
        "TimeControl": "180+0",
        "movetext": moves,
    }
    pgn = (
        '[Site "https://lichess.org/abcd1234"]\n[White "Zoë \\"Z\\" \\\\"]\n[Black "Bob"]\n'
        '[WhiteElo "1234"]\n[UTCDate "2024.02.29"]\n[UTCTime "07:08:09"]\n[TimeControl "180+0"]\n\n'
        f"{moves}\n\n"
    )
    types = {"WhiteElo": pa.int16(), "BlackElo": pa.int16(), "UTCTime": pa.time32("ms")}
    path = write(tmp_path / "year=2024/month=02/train-0.parquet", [row], **types)
    write(
        tmp_path / "year=2024/month=03/train-0.parquet", [{**row, "movetext": moves[:-4]}], **types
    )
    rows = exported(hunch, converted(tmp_path))
    assert rows == exported(hunch, 2 * pgn)
    assert [rows[2][key] for key in ["player", "elo", "date", "time", "seconds_spent"]] == [
        row["White"],
        1234,
        "2024-02-29",
        "07:08:09",
        9,
    ]
    for command in [
        ["eval", "moves", path],
        ["review", path],
        ["data", "export", path.parent, "-o", "-"],
    ]:
        assert "python -m hunch.parquet" in hunch.error(*command)


def test_puzzles_in_parquet(hunch, tmp_path):
    row = {"PuzzleId": "00aB1", "FEN": f"{FEN} 2 3", "Moves": "f3g5 d8g5", "Rating": 612}
    path = write(tmp_path / "puzzles.parquet", [{**row, "Themes": ["hangingPiece", "oneMove"]}])
    (label,) = exported(hunch, converted(path))
    assert [label[key] for key in ["puzzle_id", "move", "elo", "themes"]] == [
        "00aB1",
        "d8g5",
        612,
        "hangingPiece oneMove",
    ]


def test_evaluations_in_parquet_keep_the_deepest_search(hunch, tmp_path):
    black = FEN.replace(" w ", " b ")
    lines = [(FEN, "d2d4 e5d4", 20, 9, None), (FEN, "f1b5 a7a6", 30, 35, None)]
    lines += [(FEN, "f1c4 g8f6", 30, 21, None), (black, "g8f6 f3e5", 25, None, -7)]
    rows = [
        dict(zip(["fen", "line", "depth", "cp", "mate"], line, strict=True), knodes=5)
        for line in lines
    ]
    # A position's rows may go on in the next file.
    write(tmp_path / "0.parquet", rows[:2], mate=pa.int8())
    write(tmp_path / "1.parquet", rows[2:], depth=pa.uint8())
    first, second = exported(hunch, converted(tmp_path))
    assert [(each["move"], each["cp"]) for each in first["scores"]] == [("f1b5", 35), ("f1c4", 21)]
    assert (first["depth"], second["move"], second["mate"]) == (30, "g8f6", 7)


def test_other_parquet_files_are_named(tmp_path):
    other = write(tmp_path / "other.parquet", [{"price": 3}])
    games = write(tmp_path / "games.parquet", [{"movetext": "1. e4 *"}])
    puzzles = write(tmp_path / "puzzles.parquet", [{"FEN": FEN, "Moves": "f3g5 d8g5"}])
    assert "its columns are ['price']" in converted(other, status=1)
    assert "one of these kinds" in converted(games, puzzles, status=1)
    games.write_bytes(games.read_bytes()[:-20])
    assert f"cannot read {games}" in converted(games, status=1)
    assert "cannot read" in converted(tmp_path / "missing.parquet", status=1)
