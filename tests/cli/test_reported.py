"""Inputs modelled on public bug reports, each held to the outcome that its case gives."""

import json

import chess
import pytest


@pytest.fixture(scope="module")
def cases(real_data):
    folder = real_data / "reported"
    listed = json.loads((folder / "cases.json").read_text())
    listed = listed if isinstance(listed, list) else listed["cases"]
    return {case["kind"]: case | {"path": folder / case["file"]} for case in listed}


def review(hunch, case):
    done = hunch.run("review", case["path"], "--json", "--no-engine")
    answer = json.loads(done.stdout)
    assert answer["skipped"] == [], case["kind"]
    return answer["games"][0], done.stderr


def test_moves(hunch, cases):
    for case in (case for case in cases.values() if "uci" in case):
        game, errors = review(hunch, case)
        assert [move["uci"] for move in game["moves"]] == case["uci"], case["kind"]
        assert game["white"]["elo_source"] != "estimated", case["kind"]
        assert ("electronic board" in errors) == (case["kind"] == "dgt-last-move")


def test_clocks(hunch, cases):
    for case in (case for case in cases.values() if "seconds" in case):
        game, _ = review(hunch, case)
        right = case["seconds"]
        if "clocks" in right:
            assert [move["clock"] for move in game["moves"]] == right["clocks"], case["kind"]
        if "spent" in right:
            spent = [move["time"] and move["time"]["spent"] for move in game["moves"]]
            assert spent == right["spent"], case["kind"]
        if base := right.get("base", right.get("white_base")):
            assert game["time_control"] == f"{base}+{right.get('increment', right.get('delay'))}"


def test_positions(hunch, cases):
    for case in (case for case in cases.values() if "fen" in case):
        assert json.loads(hunch.run(*case["argv"]).stdout)["fen"] == case["fen"]
        lines = hunch.run("data", "export", case["path"], "-o", "-", "--labelled").stdout
        assert chess.Board(json.loads(lines)["fen"]).epd() == chess.Board(case["fen"]).epd()


def test_names_and_tags(hunch, cases):
    game, _ = review(hunch, cases["names-cp1252"])
    assert [game[side]["name"] for side in ["white", "black"]] == cases["names-cp1252"]["names"]
    assert "is not UTF-8" in review(hunch, cases["names-codepage"])[1]
    assert review(hunch, cases["fide-ratings"])[0]["white"]["elo"] == 2210
    assert hunch.json("data", "check", cases["date-format"]["path"])["first_date"] == "2018-03-10"
    assert "JSON array" in hunch.error("data", "check", cases["json-array"]["path"])
