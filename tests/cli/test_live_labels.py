"""`hunch train --label`, which has an engine label positions as it goes."""

import json
import signal

import chess
import pytest
from safetensors.numpy import load_file

from runs import TINY, metrics, stop_after, weights

SMALL = [*TINY, "labelling.buffer=120", "labelling.reuse=3", "labelling.depth=1"]


@pytest.fixture
def train(pgn, stockfish):
    def arguments(folder, *more, engine=stockfish[1]):
        start = ["train", "--preset", "hunch-strong", "--label", pgn, "-o", folder]
        return [*start, *SMALL, f"labelling.engine={json.dumps(str(engine))}", *more]

    return arguments


def test_games_alone_teach_what_the_engine_plays(hunch, train, pgn, tmp_path):
    run = tmp_path / "run"
    summary = hunch.json(*train(run, "--steps", 240))
    # Each label is used three times, but for the last rounds', which are still due.
    assert 240 * 16 / 3 <= summary["labelling"]["labels"] <= 240 * 16 / 3 + 120
    assert summary["labelling"]["engine"].startswith("Stockfish")
    losses = [line["validation"]["loss"] for line in metrics(run) if "validation" in line]
    assert losses[-1] < losses[0] - 0.1
    assert str(pgn.parent).encode() not in (run / "model.safetensors").read_bytes()


def test_a_broken_run_needs_only_its_checkpoint(hunch, train, tmp_path):
    whole, run = tmp_path / "whole", tmp_path / "broken"
    hunch.run(*train(whole, "--steps", 100, "--threads", 2))
    often = hunch.command(*train(run, "train.checkpoint_seconds=0.02", "--steps", 100))
    assert stop_after(often, run, 4, signal.SIGKILL)[0] == -signal.SIGKILL
    for lines in [8, 12]:
        status, errors = stop_after(often, run, lines, signal.SIGINT)
        assert status == 1 and "the checkpoint is saved" in errors
    assert "resuming" in hunch.run("train", "-o", run, "--threads", 1).stderr
    assert weights(run) == weights(whole)

    kept = load_file(run / "checkpoint.safetensors")
    assert 3 <= sum(name.startswith("labels/batch") for name in kept) <= 4
    assert "labelling.reuse" in hunch.error(*train(run, "labelling.reuse=2", "--change-settings"))


def test_a_device_loads_ahead_and_still_resumes_on_other_threads(hunch, train, tmp_path):
    whole, run = tmp_path / "whole", tmp_path / "broken"
    flags = ["--steps", 60, "--device", "libtorch"]
    hunch.run(*train(whole, *flags, "--threads", 1))
    assert stop_after(hunch.command(*train(run, *flags)), run, 4, signal.SIGINT)[0] == 1
    assert "resuming" in hunch.run("train", "-o", run, "--threads", 3).stderr
    assert weights(run) == weights(whole)


@pytest.mark.parametrize("own_play", [0, 0.5, 1])
def test_own_play_has_its_share(hunch, train, games, fake_engine, tmp_path, own_play):
    played = set()
    for game in games:
        board = game.board()
        for move in game.mainline_moves():
            played.add(board.epd())
            board.push(move)
    log = tmp_path / "log"
    settings = [f"labelling.own_play={own_play}", "labelling.top=0", "labelling.buffer=1200"]
    hunch.run(
        *train(tmp_path / "run", *settings, "data.validation=0", "--steps", 1, engine=fake_engine),
        env={"FAKE_LOG": str(tmp_path / "searches"), "FAKE_POSITIONS": str(log)},
    )
    asked = {chess.Board(fen).epd() for fen in log.read_text().splitlines()}
    assert 400 <= len(asked) <= 460
    # Own play starts from positions of the games, and a search may pass through a few more.
    assert len(asked - played) / len(asked) == pytest.approx(own_play, abs=0.08)


def test_stored_labels_give_the_rest(hunch, train, pgn, stockfish, tmp_path):
    stored = tmp_path / "labels"
    hunch.run("data", "label", pgn, "--positions", 200, "--depth", 3, "-o", stored, *stockfish)
    run = tmp_path / "run"
    summary = hunch.json(*train(run, "labelling.share=0.25", "--data", stored, "--steps", 60))
    assert 60 * 16 / 4 / 3 <= summary["labelling"]["labels"] <= 60 * 16 / 4 / 3 + 120
    assert metrics(run)[-1]["label_depth"] == pytest.approx(0.25 * 1 + 0.75 * 3, abs=0.15)


def test_ranks_share_the_labelling(hunch, train, tmp_path):
    settings = ["labelling.own_play=0", "train.precision=fp32", "--steps", 10, "--threads", 1]
    alone = hunch.json(*train(tmp_path / "one", *settings))
    together = hunch.json(*train(tmp_path / "two", *settings, "--ranks", 2))
    assert together["labelling"] == alone["labelling"]
    assert together["validation"]["loss"] == pytest.approx(alone["validation"]["loss"], abs=2e-3)


def test_what_cannot_work_is_refused_at_once(hunch, train, tmp_path):
    run = tmp_path / "run"
    assert "single_pass" in hunch.error(*train(run, "data.single_pass=true", "--steps", 5))
    assert "nowhere" in hunch.error(*train(run, "--steps", 5, engine=tmp_path / "nowhere"))
    assert not run.exists()
