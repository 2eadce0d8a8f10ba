import signal

import pytest
import tomllib

from runs import TINY, metrics, stop_after, weights


@pytest.fixture
def train(pgn):
    def arguments(folder, *more):
        return ["train", "--preset", "hunch", "--data", pgn, "-o", folder, *TINY, *more]

    return arguments


def test_games_in_and_a_better_model_out(hunch, train, pgn, tmp_path):
    run = tmp_path / "run"
    summary = hunch.json(*train(run, "--steps", 150))
    assert (summary["steps"], summary["positions"]) == (150, 2400)
    log = metrics(run)
    assert log[-1]["policy_loss"] < log[0]["policy_loss"] - 0.5
    assert log[-1]["positions_per_second"] > 0 and log[-1]["data_wait_seconds"] >= 0
    assert sum("validation" in line for line in log) > 3
    assert tomllib.loads((run / "config.toml").read_text())["model"]["width"] == 16
    assert (
        hunch.json("eval", "moves", pgn, "--model", run)["all"]["log_loss"]
        < log[0]["policy_loss"] - 0.5
    )
    assert str(pgn.parent).encode() not in (run / "model.safetensors").read_bytes()


def test_a_long_run_ends_with_a_larger_validation(hunch, train, tmp_path):
    def last_validation(name, steps, usual, final):
        sizes = [f"train.validation_positions={usual}", f"train.final_validation_positions={final}"]
        return hunch.json(*train(tmp_path / name, *sizes, "--steps", steps))["validation"]

    assert last_validation("long", 20, 8, 32) == last_validation("all large", 20, 32, 0)
    assert last_validation("short", 19, 8, 32) == last_validation("all small", 19, 8, 0)


def test_a_broken_run_ends_with_the_weights_of_an_unbroken_one(hunch, train, tmp_path):
    settings = ["model.dropout=0.1", "--steps", 200]
    hunch.run(*train(tmp_path / "whole", *settings))

    run = tmp_path / "broken"
    often = hunch.command(*train(run, "train.checkpoint_seconds=0.02", *settings))
    for lines in [0, 3, 8]:
        assert stop_after(often, run, lines, signal.SIGKILL)[0] == -signal.SIGKILL
    seldom = hunch.command(*train(run, *settings))
    assert stop_after(seldom, run, 14, signal.SIGKILL)[0] == -signal.SIGKILL
    status, errors = stop_after(seldom, run, 20, signal.SIGINT)
    assert status == 1 and "the checkpoint is saved" in errors
    saved = hunch.json("model", "info", "--model", run)["training"]["steps"]

    assert f"resuming from step {saved}" in hunch.run("train", "-o", run, "--threads", 1).stderr
    assert weights(run) == weights(tmp_path / "whole")
    assert [line["step"] for line in metrics(run)] == [
        line["step"] for line in metrics(tmp_path / "whole")
    ]


def test_the_seed_matters(hunch, train, tmp_path):
    for seed in "01":
        hunch.run(*train(tmp_path / seed, "--steps", 2, "--seed", seed))
    hunch.run(*train(tmp_path / "default", "--steps", 2))
    assert weights(tmp_path / "default") == weights(tmp_path / "0") != weights(tmp_path / "1")


def test_a_budget_in_minutes(hunch, train, tmp_path):
    summary = hunch.json(*train(tmp_path / "run", "--minutes", 0.02))
    assert summary["finished"] and summary["seconds"] >= 1.2
    assert "validation" in metrics(tmp_path / "run")[-1]


def test_a_nan_stops_the_run_and_keeps_the_checkpoint(hunch, train, tmp_path):
    run = tmp_path / "run"
    hunch.run(*train(run, "--steps", 10))
    good = {
        name: (run / name).read_bytes() for name in ["checkpoint.safetensors", "model.safetensors"]
    }
    errors = hunch.error(*train(run, "train.adam_lr=1e30", "--steps", 50, "--change-settings"))
    assert "NaN" in errors and "checkpoint from step 10 is kept" in errors
    assert {name: (run / name).read_bytes() for name in good} == good
    assert hunch.json(*train(run, "--steps", 20, "--change-settings"))["steps"] == 20


def test_a_run_is_not_resumed_as_something_else(hunch, train, games, tmp_path):
    run = tmp_path / "run"
    hunch.run(*train(run, "--steps", 3))
    before = weights(run)
    assert "model.width = 16, not 32" in hunch.error(*train(run, "model.width=32", "--steps", 6))
    assert "--change-settings" in hunch.error(*train(run, "train.adam_lr=0.1", "--steps", 6))
    (tmp_path / "other.pgn").write_text("\n\n".join(map(str, games[:20])), encoding="utf-8")
    assert "other games" in hunch.error("train", "-o", run, "--data", tmp_path / "other.pgn")
    assert "already finished" in hunch.run(*train(run, "--steps", 3)).stderr
    assert weights(run) == before


def test_filters_and_splits_apply_to_a_built_dataset(hunch, pgn, tmp_path):
    hunch.run("data", "build", pgn, "-o", tmp_path / "set")
    settings = ["data.filter.speed=bullet", "data.split=time", "data.validation=0.2", "--steps", 1]
    summary = hunch.json(
        "train", "--data", tmp_path / "set", "-o", tmp_path / "run", *TINY, *settings
    )
    assert summary["games"] == 24


@pytest.mark.parametrize(
    "setting, cause",
    [
        ("model.widht=8", "did you mean 'model.width'"),
        ("model.heads=3", "multiple of model.heads"),
        ("train.batch=0", "train.batch must be"),
        ("train.decay=1", "add up to more than the budget"),
        ("train.optimizer=sgd", "unknown optimizer"),
        ("data.filter.min_elo=3000", "filtered out: rating"),
    ],
)
def test_bad_settings_leave_nothing_behind(hunch, train, tmp_path, setting, cause):
    assert cause in hunch.error(*train(tmp_path / "run", setting, "--steps", 1))
    assert not (tmp_path / "run").exists()


def test_warmup_steps_leave_the_whole_budget_to_the_decay(hunch, train, tmp_path):
    settings = ["train.warmup_steps=2", "train.decay=1", "train.final_rate=0.5"]
    hunch.run(*train(tmp_path / "run", *settings, "--steps", 20))
    rates = {line["step"]: line["rate_factor"] for line in metrics(tmp_path / "run")}
    assert [rates[1], rates[10], rates[20]] == pytest.approx([0.5, 0.75, 0.5], abs=0.03)


def test_a_folder_of_other_things_is_left_alone(hunch, train, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "notes.txt" in hunch.error(*train(tmp_path, "--steps", 1))
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_weights_over_squares_go_on_with_the_preset_over_squares(hunch, train, pgn, tmp_path):
    run = tmp_path / "run"
    hunch.run("train", "--preset", "hunch-squares", "--data", pgn, "-o", run, *TINY, "--steps", 5)
    assert "resuming from step 5" in hunch.run(*train(run, "--steps", 10)).stderr
    tuned = hunch.run(*train(tmp_path / "tuned", "--from", run, "--steps", 1))
    assert "over squares" in tuned.stderr and "afresh" not in tuned.stderr
    assert "model.width" in hunch.error(*train(run, "model.width=32"))
