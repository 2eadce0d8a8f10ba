import pytest
from safetensors import safe_open

SHORT = ["--steps", 12, "--set", "train.batch=32", "train.validation_positions=0"]


def changed_parts(before, after):
    with safe_open(before, "numpy") as old, safe_open(after, "numpy") as new:
        names = [name for name in old.keys() if not name.startswith("games.")]
        return {
            name.split(".")[0]
            for name in names
            if (old.get_tensor(name) != new.get_tensor(name)).any()
        }


def test_a_model_of_one_player(hunch, pgn, tmp_path):
    hunch.run(
        "train", "--from", "human", "--data", pgn, "--player", "zoë", "-o", tmp_path / "run", *SHORT
    )
    # Sam moves at random just as Zoë does, and the model has seen none of those games.
    compared = ["--positions", 400, "--model", "human", "--model", tmp_path / "run"]
    report = hunch.json("eval", "moves", pgn, "--player", "Sam", *compared)
    assert report["others"][0]["difference"]["all"]["ci95"]["log_loss"][1] < 0
    assert report["warnings"] == []
    (warning,) = hunch.json("eval", "moves", pgn, "--player", "Zoë", *compared)["warnings"]
    assert "in the training data of" in warning and "run" in warning


def test_more_stages_on_the_same_games_do_not_grow_the_file(hunch, pgn, tmp_path):
    def sketches_after(start, name, *flags):
        hunch.run("train", "--from", start, "--data", pgn, "-o", tmp_path / name, *flags, *SHORT)
        with safe_open(tmp_path / name / "model.safetensors", "numpy") as model:
            return sum(key.startswith("games.") for key in model.keys())

    first = sketches_after("human", "one")
    assert sketches_after(tmp_path / "one", "two", "--seed", 1) == first
    assert sketches_after(tmp_path / "two", "three", "--player", "Zoë") == first + 1


def test_an_unknown_player_gets_the_commonest_names(hunch, pgn, tmp_path):
    errors = hunch.error(
        "train", "--from", "human", "--data", pgn, "--player", "Zed", "-o", tmp_path / "run"
    )
    assert "Sam (100), Zoë (50)" in errors


def test_frozen_parts_stay_and_new_ones_learn(hunch, pgn, tmp_path):
    start = tmp_path / "start.safetensors"
    hunch.run(
        "model",
        "init",
        "--preset",
        "hunch",
        "--set",
        "model.time_head=false",
        "model.depth=1",
        "-o",
        start,
    )
    tune = ["train", "--from", start, "--data", pgn, *SHORT]
    hunch.run(*tune, "model.time_head=true", "--freeze", "trunk,result", "-o", tmp_path / "run")
    assert changed_parts(start, tmp_path / "run/model.safetensors") == {"policy"}
    assert hunch.json("predict", "--model", start)["moves"][0]["think_seconds"] is None
    assert hunch.json("predict", "--model", tmp_path / "run")["moves"][0]["think_seconds"] > 0
    assert "did you mean 'trunk'" in hunch.error(
        *tune, "--freeze", "trunc", "-o", tmp_path / "other"
    )
    wider = hunch.error(*tune, "model.width=32", "-o", tmp_path / "other")
    assert "has the shape" in wider and wider.rstrip().endswith("That model has model.width=64")

    start.unlink()
    assert hunch.json("train", "-o", tmp_path / "run", "--steps", 14)["steps"] == 14


def test_chessbook_mini_trains_and_answers_everything_in_one_pass(hunch, pgn, tmp_path):
    hunch.run(
        "train",
        "--preset",
        "chessbook-mini",
        "--data",
        pgn,
        "-o",
        tmp_path / "run",
        "--steps",
        2,
        "--set",
        "train.batch=8",
        "train.validation_positions=8",
    )
    log = (tmp_path / "run/metrics.jsonl").read_text()
    assert all(f'"{head}_loss"' in log for head in ["policy", "future", "result", "time"])
    answer = hunch.json(
        "predict", "--model", tmp_path / "run", "--embedding", "--fen", "7k/P7/8/8/8/8/8/K7 w - -"
    )
    assert len(answer["embedding"]) == 192
    assert len({move["p"] for move in answer["moves"] if move["uci"].startswith("a1")}) == 3
    assert all(move["think_seconds"] > 0 for move in answer["moves"])
    assert sum(answer["wdl"].values()) == pytest.approx(1)


@pytest.mark.parametrize("preset", ["hunch", "hunch-squares", "hunch-strong"])
@pytest.mark.parametrize("width", [64, 80])
def test_a_built_in_preset_takes_a_trunk_that_it_does_not_fit(hunch, pgn, tmp_path, preset, width):
    parent = tmp_path / "parent"
    sizes = ["--set", f"model.width={width}", "model.square_blocks=1", "model.time_width=48"]
    hunch.run("model", "init", "--preset", "hunch", *sizes, "-o", parent)
    command = ["train", "--preset", preset, "--from", parent, "--data", pgn, "--steps", 1]
    command += ["--set", "data.filter.labelled=false"]
    hunch.run(*command, "-o", tmp_path / "run")
    spec = hunch.json("model", "info", "--model", tmp_path / "run")["spec"]
    assert (spec["trunk"], spec["width"], spec["square_blocks"]) == ("pieces", width, 1)
    assert spec["engine_trained"] == (preset == "hunch-strong")
    assert "cannot start" in hunch.error(*command, "model.width=32", "-o", tmp_path / "narrow")
