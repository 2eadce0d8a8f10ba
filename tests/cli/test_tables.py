import csv
import json
import math
import shlex
import shutil
import sys
from pathlib import Path

import pytest

FORMATS = Path(__file__).parents[1] / "formats"
PUZZLES = """PuzzleId,FEN,Moves,Rating,Themes
a1,6k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 1,g8h8 a1a8,600,mate
bad,6k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 1,g8g1 a1a8,700,mate
c3,r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 b - - 0 1,h7h6 d5c7 e8d7 c7a8,900,fork
"""


def rows_of(hunch, tmp_path, *arguments):
    hunch.run("eval", *arguments, "--dump", tmp_path / "dump.jsonl", "--overwrite")
    return [json.loads(line) for line in (tmp_path / "dump.jsonl").read_text().splitlines()]


def numbered(number):
    """Every fact of it tells its number. Some are broken, and some have a heading before them."""
    moves = "1. e4 e5 2. Ke3 *" if number % 7 == 0 else "1. e4 e5 2. Nf3 1-0"
    return (
        f"{'; A heading' if number % 5 == 0 else ''}\n\n"
        f'[Site "https://lichess.org/{number:08}"]\n[White "P{number % 3}"]\n[Black "Bob"]\n'
        f'[WhiteElo "{number}"]\n[BlackElo "{number}"]\n[Date "2020.01.{1 + number % 28:02}"]\n'
        f'[Annotator "{"long " * 40}"]\n\n{moves}\n\n'
    )


@pytest.mark.parametrize("built", [False, True])
def test_a_row_names_its_game_whatever_was_skipped(hunch, tmp_path, built):
    # They fill several of the reader's jobs.
    source = path = tmp_path / "games.pgn"
    path.write_text("".join(map(numbered, range(1, 1500))))
    if built:
        source = tmp_path / "set"
        hunch.run("data", "build", path, "-o", source, "--threads", 3)
    rows = rows_of(
        hunch, tmp_path, "moves", source, "--player", "P1", "--positions", 100, "--threads", 3
    )
    assert len(rows) == 100
    for row in rows:
        number = row["game"]
        assert (row["file"], row["site"]) == ("games.pgn", f"https://lichess.org/{number:08}")
        assert (row["elo"], row["player"], row["opponent"]) == (number, "P1", "Bob")
        assert row["date"] == f"2020-01-{1 + number % 28:02}"
    last = max(row["game"] for row in rows)
    assert (
        hunch.json("review", path, "--game", last, "--no-engine")["games"][0]["white"]["elo"]
        == last
    )
    lines = hunch.run("data", "export", source, "-o", "-").stdout.splitlines()
    exported = {(row["game"], row["ply"]): row for row in map(json.loads, lines)}
    for row in rows:
        same = exported[row["game"], row["ply"]]
        assert {key: row[key] for key in same if key != "move"}.items() <= same.items()


def test_files_of_one_name_are_told_apart_and_an_old_dataset_counts_its_own(hunch, tmp_path):
    paths = [tmp_path / folder / "games.pgn" for folder in "ab"]
    for number, path in enumerate(paths, 1):
        path.parent.mkdir()
        path.write_text(numbered(number))
    assert {(row["file"], row["game"]) for row in rows_of(hunch, tmp_path, "moves", *paths)} == {
        (str(path), 1) for path in paths
    }
    shutil.copytree(FORMATS / "1/dataset", tmp_path / "old")
    lines = hunch.run("data", "export", tmp_path / "old", "-o", "-").stdout.splitlines()
    games = list(dict.fromkeys((row["file"], row["game"]) for row in map(json.loads, lines)))
    assert len(games) > 5 and games == [("old", n + 1) for n in range(len(games))]


def test_a_row_has_the_rank_the_first_choice_and_the_entropy(hunch, tmp_path):
    (tmp_path / "one.pgn").write_text("1. e4 a5 *")
    row = rows_of(hunch, tmp_path, "moves", tmp_path / "one.pgn", "--elo", 1500)[1]
    moves = hunch.json("predict", "--moves", "e4")["moves"]
    assert moves[row["rank"] - 1]["uci"] == row["played"] == "a7a5"
    assert (row["first_choice"], row["color"]) == (moves[0]["uci"], "black")
    assert row["first_choice_p"] == pytest.approx(moves[0]["p"], abs=1e-5)
    assert row["entropy"] == pytest.approx(-sum(m["p"] * math.log(m["p"]) for m in moves), abs=1e-4)


def test_puzzle_rows_have_the_same_keys(hunch, pgn, tmp_path):
    (tmp_path / "puzzles.csv").write_text(PUZZLES)
    hunch.run("data", "build", tmp_path / "puzzles.csv", "-o", tmp_path / "set")
    rows = rows_of(hunch, tmp_path, "puzzles", tmp_path / "set")
    assert [(row["game"], row["puzzle_id"], row["elo"]) for row in rows] == [
        (1, "a1", 600),
        (3, "c3", 900),
    ]
    assert (rows[0]["played"], rows[0]["rank"], rows[0]["solved"]) == ("a1a8", 1, 1)
    (of_game,) = rows_of(hunch, tmp_path, "moves", pgn, "--positions", 1)
    assert set(of_game) - set(rows[0]) == {
        "top1",
        "top5",
        "log_loss",
        "illegal_mass",
        "top_illegal",
    }


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", 'a,"b"'])
def test_a_name_stays_text_in_a_spreadsheet(hunch, tmp_path, name):
    escaped = name.replace('"', '\\"')
    text = f'[White "{escaped}"]\n\n1. e4 {{[%eval -0.5]}} e5 *'
    for command in [["eval", "moves", "-", "--dump"], ["data", "export", "-", "-o"]]:
        hunch.run(*command, tmp_path / "rows.csv", "--overwrite", stdin=text)
        with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
            first, second = csv.DictReader(file)
        assert first["player"] == second["opponent"] == (name if "," in name else f"'{name}")
        assert (first["elo"], second["ply"]) == ("", "1")


def test_a_model_can_be_told_a_rating_and_shown_no_clocks(hunch, pgn, tmp_path):
    draw = ["moves", pgn, "--positions", 5]
    rows = rows_of(hunch, tmp_path, *draw, "--elo", "1000,2000", "--hide-time-control")
    assert [row["model"].split(") ")[1] for row in rows[:2]] == [
        f"told {elo}, without time control or clocks" for elo in (1000, 2000)
    ]
    assert all(row["clock"] is not None and row["elo"] < 2000 for row in rows)
    echo = "import sys\nfor line in sys.stdin: print('{\"error\": %s}' % line.strip(), flush=True)"
    program = ["--model", "exec:" + shlex.join([sys.executable, "-c", echo])]
    seen = hunch.error("eval", *draw, *program, "--elo", 1234, "--hide-clocks").split("the error")[
        1
    ]
    assert '"elo":1234,"opponent_elo":1234,"time_control"' in seen and "clock" not in seen
    assert "from 1 to 4000" in hunch.error("eval", *draw, "--elo", "1000,15000", status=2)


def test_bands_of_any_width_by_stage_and_side_by_side(hunch, pgn, tmp_path):
    draw = ["eval", "moves", pgn, "--by", "band", "--band-width", 250, "--positions", 30]
    report = hunch.json(*draw)
    bands = ["1000-1249", "1250-1499", "1500-1749"]
    assert {band: row["positions"] for band, row in report["by_rating"].items()} == dict.fromkeys(
        bands, 30
    )
    cells = report["by_rating_and_stage"]
    assert (
        sum(row["positions"] for name, row in cells.items() if name.startswith("1250-1499, moves"))
        == 30
    )
    text = hunch.run(*draw, "--elo", "1000,1400,1800", "--report", tmp_path / "page.html").stdout
    difference = text.split(" minus ")[1]
    assert all(band in difference for band in bands) and "By rating and stage" in difference
    matrix = text.split("By rating: top-1\n")[1].splitlines()
    assert matrix[0].split() == bands and [line.count("%") for line in matrix[1:4]] == [3] * 3
    assert "told 1400" in (tmp_path / "page.html").read_text()


def test_small_samples_get_wide_intervals(hunch, games, tmp_path):
    two = hunch.json("eval", "moves", "-", stdin=f"{games[1]}\n\n{games[2]}")["all"]
    low, high = two["ci95"]["top1"]
    assert high - low > 0.15
    unsolved = "6k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 1,g8f8 g1h1"
    (tmp_path / "ten.csv").write_text("".join(f"id{n},{unsolved},{900 + n}\n" for n in range(10)))
    assert "0.00% (0.00 to 29.66)" in hunch.run("eval", "puzzles", tmp_path / "ten.csv").stdout


def test_an_outside_program_gets_many_questions_before_it_answers(hunch, pgn, outside_model):
    # It would wait for ever if they came one at a time. Its answers are more than a pipe holds.
    script = (
        "import sys, json, chess\n"
        "waiting = [sys.stdin.readline() for _ in range(100)]\n"
        "for line in __import__('itertools').chain(waiting, sys.stdin):\n"
        "    board = chess.Board()\n"
        "    for move in json.loads(line)['moves']: board.push_uci(move)\n"
        "    first = {'uci': next(iter(board.legal_moves)).uci(), 'p': 1}\n"
        "    print(json.dumps({'moves': [first], 'padding': 'x' * 5000}), flush=True)\n"
    )
    models = [
        "--model",
        outside_model(""),
        "--model",
        "exec:" + shlex.join([sys.executable, "-c", script]),
    ]
    report = hunch.json("eval", "moves", pgn, "--positions", 600, "--threads", 1, *models)
    assert report["others"][0]["all"] == report["all"] and report["all"]["top1"] > 0
