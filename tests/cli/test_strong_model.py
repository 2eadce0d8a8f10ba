"""What the embedded models must achieve in play."""

import pytest


def test_puzzles(hunch, real_data):
    report = hunch.json(
        "eval", "puzzles", real_data / "puzzles/validation.csv", "--model", "strong"
    )
    assert (report["puzzles"], report["warnings"]) == (10_000, [])
    assert report["accuracy"] >= 0.84
    assert report["others"][0]["all"]["accuracy"] >= 0.86


def test_it_knows_its_training_puzzles(hunch, real_data):
    puzzles = real_data / "puzzles/train.csv.zst"
    assert hunch.json("eval", "puzzles", puzzles, "--puzzles", 500, "--model", "strong")["warnings"]


def test_successors_make_it_stronger(hunch, tmp_path):
    once = tmp_path / "once"
    hunch.run("model", "policy", "--model", "strong", "--use", "avoid-draws", "-o", once)
    report = hunch.json("eval", "match", "--model", "strong", "--opponent", once, "--games", 100)
    assert report["score"] >= 0.6


def test_it_beats_a_random_mover(hunch):
    report = hunch.json(
        "eval", "match", "--model", "strong", "--opponent", "random", "--games", 200
    )
    assert report["wins"] >= 196


@pytest.mark.parametrize("player", [("--model", "strong"), ("--elo", 1600)])
@pytest.mark.parametrize("ending", ["KQK", "KRK"])
def test_mating_a_bare_king(hunch, stockfish, player, ending):
    flags = ["--endings", ending, "--games", 50, "--nodes", 3000, *stockfish]
    assert hunch.json("eval", "match", *player, *flags)["wins"] >= 45
