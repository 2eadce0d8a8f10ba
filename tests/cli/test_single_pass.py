"""A single pass shows no position twice, or the run is refused."""

import json

import pytest

from runs import TINY, curve


@pytest.fixture
def train(tmp_path):
    once = ["data.single_pass=true", "data.validation=0", "train.log_steps=1"]
    return lambda *data: ["train", "-o", tmp_path / "run", "--data", *data, *TINY, *once]


@pytest.fixture
def few(games, tmp_path):
    """Four games, with 200 positions."""
    path = tmp_path / "few.pgn"
    chosen = [game for game in games if game.end().ply() == 50][:4]
    path.write_text("\n\n".join(map(str, chosen)), encoding="utf-8")
    return path


def test_the_same_games_given_twice_count_once(hunch, train, few, tmp_path):
    hunch.run("data", "build", few, "--validation", 0, "-o", tmp_path / "copy")
    error = hunch.error(*train(few, tmp_path / "copy"), "train.batch=10", "--steps", 21)
    assert "takes 210 positions, but only 200 can be seen once each" in error


def test_positions_without_a_target_are_not_replaced_by_repeats(hunch, train, games, tmp_path):
    # A label's depth tells which it is. Every other one has no move, and so nothing for a policy.
    lines = []
    for depth, node in enumerate(list(games[0].mainline())[:20], 1):
        move = {"move": node.move.uci()} if depth % 2 else {"cp": 0}
        lines.append(json.dumps({"fen": node.parent.board().fen(), "depth": depth, **move}))
    (tmp_path / "labels.jsonl").write_text("\n".join(lines))
    hunch.run(*train(tmp_path / "labels.jsonl"), "train.batch=1", "train.epochs=1")
    assert sorted(curve(tmp_path / "run", "label_depth")) == list(range(1, 21, 2))


def test_a_batch_changed_on_resuming_is_counted_from_there(hunch, train, few, tmp_path):
    hunch.run(*train(few), "train.batch=50", "--steps", 3)
    resume = ["train", "-o", tmp_path / "run", "--change-settings", "--set", "train.batch=10"]
    assert "takes 210 positions" in hunch.error(*resume, "--steps", 9)
    assert hunch.json(*resume, "--steps", 8)["positions"] == 200


def test_a_step_without_a_whole_game_of_its_own_is_refused(hunch, train, few):
    command = [*train(few), "model.policy_width=8", "--preset", "chess-gpt-moves"]
    assert "raise train.batch" in hunch.error(*command, "--set", "train.batch=10", "--steps", 5)
    hunch.run(*command, "--set", "train.batch=150", "--steps", 1)
