"""Runs in which blocks join the network late."""

import pytest

from runs import TINY, metrics, weights

# The second and third blocks over the squares join after steps 10 and 20.
SOON = ["train.grow_at=[160,320]", "train.decay=0", "train.warmup_steps=2"]


@pytest.fixture
def train(hunch, pgn, tmp_path):
    def run(name, steps, *more):
        folder = tmp_path / name
        hunch.run("train", "--data", pgn, "-o", folder, "--steps", steps, *TINY, *SOON, *more)
        return folder

    return run


def square_blocks(hunch, run):
    return hunch.json("model", "info", "--model", run)["spec"]["square_blocks"]


def test_a_model_has_the_blocks_that_have_joined(hunch, train):
    assert [square_blocks(hunch, train("run", steps)) for steps in [9, 15, 25]] == [1, 2, 3]


def test_a_run_that_stops_before_at_or_after_a_join_ends_the_same(train):
    for steps in [9, 10, 11, 25]:
        broken = train("broken", steps)
    assert weights(broken) == weights(train("whole", 25))


def test_a_new_block_changes_nothing_at_first_and_then_learns(hunch, train):
    grown, small = train("grown", 10), train("small", 10, "model.square_blocks=1")
    assert square_blocks(hunch, grown) == 2
    assert metrics(grown)[-1]["validation"] == pytest.approx(metrics(small)[-1]["validation"])
    output = "blocks.squares.1.ffn.down.weight"
    assert not any(weights(grown)[output])
    assert any(weights(train("grown", 12))[output])


def test_a_late_block_starts_from_the_board_as_an_early_one_does(hunch, pgn, tmp_path):
    def second_queries(name, *settings):
        train = ["train", "--preset", "chess-gpt-16m", "--data", pgn, "--steps", 2, "--set"]
        small = ["model.width=64", "model.heads=4", "model.depth=2", "train.batch=8"]
        hunch.run(*train, *small, "train.adam_lr=0", *settings, "-o", tmp_path / name)
        return weights(tmp_path / name)["blocks.1.attention.query.weight"]

    late = second_queries("late", "train.board_start=true", "train.grow_at=[8]")
    assert late == second_queries("early", "train.board_start=true")
    assert late != second_queries("random")


def test_a_run_from_a_model_or_with_patience_has_every_block(hunch, train):
    parent = train("parent", 25)
    assert square_blocks(hunch, train("child", 1, "--preset", "hunch", "--from", parent)) == 3
    assert square_blocks(hunch, train("patient", 1, "train.patience=2")) == 3


def test_any_trunk_can_grow_in_depth(hunch, train):
    run = train("run", 15, "model.depth=4", "train.grow=depth", "--preset", "hunch-squares")
    assert hunch.json("model", "info", "--model", run)["spec"]["depth"] == 3


@pytest.mark.parametrize(
    "setting", ["train.grow=width", "train.grow_at=[9,3]", "train.grow_at=[0]"]
)
def test_growth_that_cannot_work_is_refused(hunch, pgn, tmp_path, setting):
    error = hunch.error("train", "--data", pgn, "-o", tmp_path / "run", *TINY, setting)
    assert setting.partition("=")[0] in error


def test_an_estimate_counts_each_block_from_when_it_joins(hunch):
    def estimate(*flags):
        return hunch.json("model", "info", "--preset", "hunch", *flags)["run_estimate"]

    def flops_with(blocks, positions):
        fixed = [f"model.square_blocks={blocks}", "train.grow_at=[]"]
        return estimate("--positions", positions, "--set", *fixed)["flops"]

    stages = flops_with(1, 1_500_000) + flops_with(2, 4_500_000) + flops_with(3, 1_000_000)
    assert estimate("--positions", 7_000_000)["flops"] == pytest.approx(stages)
    for minutes in [1, 100_000]:
        timed = estimate("--set", f"train.minutes={minutes}")
        assert timed["seconds"] == pytest.approx(60 * minutes)
