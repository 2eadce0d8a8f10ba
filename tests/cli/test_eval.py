import collections
import io
import json
import math
import shlex
import sys

import chess.pgn
import pytest


def dumped(hunch, tmp_path, *arguments):
    report = hunch.json("eval", *arguments, "--dump", tmp_path / "dump", "--overwrite")
    return report, [json.loads(line) for line in (tmp_path / "dump").read_text().splitlines()]


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def places(rows):
    return [(row["fen"], row["played"], row["clock"], row["elo"], row["p"]) for row in rows]


def test_a_frozen_set_is_the_same_as_drawing_it(hunch, pgn, tmp_path):
    draw = ["--positions", 100, "--seed", 5]
    assert hunch.json("data", "sample", pgn, *draw, "-o", tmp_path / "set.pgn")["positions"] == 100
    _, frozen = dumped(hunch, tmp_path, "moves", tmp_path / "set.pgn")
    assert places(frozen) == places(dumped(hunch, tmp_path, "moves", pgn, *draw)[1])
    assert places(frozen) != places(dumped(hunch, tmp_path, "moves", pgn, "--positions", 100)[1])
    assert not chess.pgn.read_game(io.StringIO((tmp_path / "set.pgn").read_text())).errors
    assert "--overwrite" in hunch.error("data", "sample", pgn, "-o", tmp_path / "set.pgn")


def test_drawing_by_band_by_game_and_for_one_player(hunch, pgn, tmp_path):
    bands = hunch.json("eval", "moves", pgn, "--by", "band", "--positions", 50)["by_rating"]
    assert {band: row["positions"] for band, row in bands.items()} == {
        "1000-1399": 50,
        "1400-1799": 50,
    }
    _, rows = dumped(hunch, tmp_path, "moves", pgn, "--by", "game", "--per-game", 2)
    assert list(collections.Counter(row["game"] for row in rows).values()) == [2] * 150
    _, rows = dumped(hunch, tmp_path, "moves", pgn, "--player", "Zoë", "--positions", 50)
    assert {row["ply"] % 2 for row in rows} == {0}


def test_groups_add_up(hunch, pgn, tmp_path):
    report, rows = dumped(hunch, tmp_path, "moves", pgn, "--positions", 800)
    for breakdown in ["by_rating", "by_speed", "by_stage"]:
        assert sum(group["positions"] for group in report[breakdown].values()) == 800
    checked = [row for row in rows if chess.Board(row["fen"]).is_check()]
    assert report["by_situation"]["in_check"]["top1"] == pytest.approx(
        mean(row["top1"] for row in checked)
    )
    assert report["by_situation"]["under_20s"]["positions"] == sum(
        row["clock"] < 20 for row in rows
    )
    everything = report["all"]
    assert everything["mean_p"] == pytest.approx(mean(row["p"] for row in rows))
    assert everything["geometric_mean_p"] == pytest.approx(math.exp(-everything["log_loss"]))
    assert everything["ci95"]["top1"][0] < everything["top1"] < everything["ci95"]["top1"][1]


@pytest.mark.parametrize("command", ["moves", "time", "result"])
def test_an_outside_program_is_a_model_like_any_other(hunch, pgn, command):
    program = f"exec:{shlex.quote(hunch.path)} predict --batch"
    report = hunch.json(
        "eval", command, pgn, "--positions", 200, "--model", "human", "--model", program
    )
    difference = report["others"][0]["difference"]["all"]
    assert difference["ci95"]
    for figure, interval in difference["ci95"].items():
        assert [difference[figure], *interval] == pytest.approx([0, 0, 0], abs=1e-9)


@pytest.mark.parametrize(
    "answer, cause",
    [
        ("'hello'", "not valid JSON"),
        ('\'{"error": "no GPU"}\'', "no GPU"),
        ('\'{"moves": [{"uci": "a1a1", "p": 1}]}\'', "illegal"),
        ("exit()", "it has exited"),
    ],
)
def test_a_bad_outside_program_is_named(hunch, pgn, answer, cause):
    script = f"import sys\nfor line in sys.stdin: print({answer}, flush=True)"
    assert cause in hunch.error(
        "eval", "moves", pgn, "--model", "exec:" + shlex.join([sys.executable, "-c", script])
    )


def test_a_bare_fen_is_compared_with_the_whole_game(hunch, pgn):
    report = hunch.json("eval", "moves", pgn, "--positions", 200, "--bare-fen")
    (bare,) = report["others"]
    assert bare["difference"]["all"]["log_loss"] == pytest.approx(
        bare["all"]["log_loss"] - report["all"]["log_loss"]
    )
    assert bare["all"]["log_loss"] != report["all"]["log_loss"]


def test_time_by_hand(hunch):
    game = """[WhiteElo "1500"][BlackElo "1500"][TimeControl "180+2"]
        1. e4 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} 2. Nf3 {[%clk 0:02:53]} *"""
    row = hunch.json("eval", "time", "-", stdin=game)["all"]
    moves = hunch.json(
        "predict",
        "--moves",
        "e4 e5",
        "--time-control",
        "180+2",
        "--clock",
        180,
        "--opponent-clock",
        180,
    )["moves"]
    move = next(move for move in moves if move["san"] == "Nf3")
    assert (row["positions"], row["human_seconds"]) == (1, 9)
    assert row["share"] == pytest.approx(move["mean_think_seconds"] / 180)
    assert row["error_ratio"] == pytest.approx(abs(move["think_seconds"] - 9) / (9 - 2.6))
    assert "needs games with a time control and clocks" in hunch.error(
        "eval", "time", "-", stdin="1. e4 e5 2. d4 *"
    )


def test_result_by_hand(hunch):
    row = hunch.json("eval", "result", "-", stdin='[WhiteElo "2000"][BlackElo "1200"] 1. e4 0-1')[
        "all"
    ]
    wdl = hunch.json("predict", "--elo", 2000, "--opponent-elo", 1200)["wdl"]
    assert row["winner_picked"] == 0
    assert row["brier"] == pytest.approx(
        wdl["win"] ** 2 + wdl["draw"] ** 2 + (1 - wdl["loss"]) ** 2
    )
    assert row["log_loss"] == pytest.approx(-math.log(wdl["loss"]))


@pytest.mark.parametrize("command", ["moves", "time", "result"])
def test_a_report_is_one_page_that_loads_nothing(hunch, pgn, tmp_path, command):
    model = tmp_path / "<b>.safetensors"
    hunch.run("model", "init", "--preset", "hunch", "-o", model)
    done = hunch.run(
        "eval",
        command,
        pgn,
        "--positions",
        200,
        "--model",
        "human",
        "--model",
        model,
        "--report",
        tmp_path / "page.html",
    )
    assert "By rating" in done.stdout and "minus human" in done.stdout
    page = (tmp_path / "page.html").read_text()
    assert page.count("<svg") >= 4
    assert not any(text in page for text in ["src=", "href=", "url(", "nan", "<b>.safetensors"])
