"""`hunch eval games`, against python-chess's reading of the same games."""

import collections
import io
import math

import chess
import chess.pgn
import pytest

ENDINGS = ["mates", "resignations", "flags", "draws"]


def game(moves, result, termination="Normal", elo=1500, control="20+0"):
    tags = {"WhiteElo": elo, "BlackElo": elo, "TimeControl": control, "Result": result}
    tags |= {"Termination": termination} if termination else {}
    return (
        "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n{moves} {result}\n\n"
    )


KNOWN = [
    game("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#", "1-0"),
    game("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qf3", "0-1"),
    game("1. e4 e5 2. Qh5 Nc6 3. Nf3 Nf6", "0-1", "Time forfeit"),
    game("1. d4 d5", "1/2-1/2", "Time forfeit"),
    game("1. c4 e5", "1-0", None, elo=2000, control="600+5"),
    game("1. e4 c5", "1-0", "Abandoned"),
    game("1. e4 e6", "*"),
]


def read_all(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def ending_of(played):
    if played.end().board().is_checkmate():
        return "mates"
    if played.headers["Result"] == "1/2-1/2":
        return "draws"
    return "flags" if played.headers["Termination"] == "Time forfeit" else "resignations"


@pytest.fixture
def known(tmp_path):
    (tmp_path / "known.pgn").write_text("".join(KNOWN))
    return tmp_path / "known.pgn"


@pytest.fixture
def scrambles(tmp_path):
    board = chess.Board()
    lines = [f"1. {board.san(move)} Nf6" for move in board.legal_moves]
    (tmp_path / "fast.pgn").write_text(
        "".join(game(line, "1-0", control="20+0") for line in lines[:12])
    )
    return tmp_path / "fast.pgn"


def test_describes_peoples_games(hunch, known):
    people = hunch.json("eval", "games", known)["others"][-1]
    assert people["model"] == "people"
    usual, unknown = (people["by_rating"][band] for band in ["1400-1799", "1800-2199"])
    assert [usual[key] for key in ["games", *ENDINGS]] == [4, 0.25, 0.25, 0.25, 0.25]
    assert [usual[key] for key in ["plies", "e4", "d4", "takes_mate"]] == [5.5, 0.75, 0.25, 0.5]
    assert usual["opening_entropy"] == pytest.approx(0.5 * math.log(2) + 0.5 * math.log(4))
    assert usual["distinct_openings"] == pytest.approx(2 / 4)
    assert [unknown[key] for key in ENDINGS] == [0, None, None, 0]


def test_choosing_the_games(hunch, known):
    def counts(*flags):
        groups = hunch.json("eval", "games", known, *flags)["by_rating"]
        return {name: group["games"] for name, group in groups.items()}

    assert counts("--elo", "1450,2050,900", "--games", 2) == {"1450": 2, "2050": 1}
    assert counts("--time-control", "600+5") == {"1800-2199": 1}
    assert "time_control 5" in hunch.error("eval", "games", known, "--time-control", "60+0")


def test_the_figures_are_those_of_the_games_played(hunch, scrambles, tmp_path):
    flags = ["eval", "games", scrambles, "--overwrite", "--pgn", tmp_path / "played.pgn"]
    figures = hunch.json(*flags, "--threads", 2)["all"]
    text = (tmp_path / "played.pgn").read_text()
    played = read_all(text)
    assert {(each.headers["WhiteElo"], each.headers["TimeControl"]) for each in played} == {
        ("1500", "20+0")
    }
    endings = collections.Counter(map(ending_of, played))
    assert [figures[key] for key in ENDINGS] == pytest.approx(
        [endings[key] / 12 for key in ENDINGS]
    )
    assert figures["plies"] == pytest.approx(sum(each.end().ply() for each in played) / 12)
    assert figures["flags"] > 0.5
    assert all(node.clock() >= 0 for each in played for node in each.mainline())
    hunch.run(*flags, "--threads", 1)
    assert (tmp_path / "played.pgn").read_text() == text


@pytest.mark.parametrize(("control", "first_clock"), [("0+1", 3), ("0+5", 5), ("15+30", 15)])
def test_the_clocks_start_as_on_lichess(hunch, tmp_path, control, first_clock):
    (tmp_path / "one.pgn").write_text(game("1. e4 e5 2. Nf3", "1-0", control=control))
    hunch.run("eval", "games", tmp_path / "one.pgn", "--pgn", tmp_path / "played.pgn")
    first_moves = list(read_all((tmp_path / "played.pgn").read_text())[0].mainline())[:2]
    assert [node.clock() for node in first_moves] == [first_clock] * 2


def test_losing_on_time_can_be_turned_off(hunch, known):
    report = hunch.json("eval", "games", known, "--time-control", "20+0", "--no-lose-on-time")
    assert report["all"]["flags"] == 0
    assert "lose on time" not in report["move_policy"]["summary"]


def test_the_entropy_that_the_policy_keeps(hunch, known, tmp_path):
    bare = tmp_path / "bare.safetensors"
    hunch.run("model", "policy", "--use", "none", "-o", bare)
    flags = ["eval", "games", known, "--time-control", "20+0", "--model", bare]
    assert hunch.json(*flags)["all"]["entropy_kept"] == pytest.approx(1)
    greedy = hunch.json(*flags, "--temperature", 0, "--report", tmp_path / "page.html")["all"]
    assert (greedy["entropy_kept"], greedy["opening_entropy"]) == (0, 0)
    assert "people" in (tmp_path / "page.html").read_text()
