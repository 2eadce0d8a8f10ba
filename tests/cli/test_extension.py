"""The example of "Add a family"."""

import json
import os
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/extension"


def test_the_page_shows_the_code_that_is_compiled():
    blocks = re.findall(r"```(?:cpp|toml)\n(.*?)```", (ROOT / "docs/adding.md").read_text(), re.S)
    sources = "".join(file.read_text() for file in EXAMPLE.iterdir())
    assert len(blocks) == 6
    assert [block for block in blocks if block not in sources] == []


def test_it_trains_predicts_and_exports(hunch, pgn, tmp_path):
    extended = type(hunch)()
    extended.path = os.environ["HUNCH_EXAMPLE_BINARY"]
    run = tmp_path / "run"
    train = ["train", "--preset", EXAMPLE / "pooling.toml", "--data", pgn, "-o", run]
    extended.run(*train, "--steps", 100, "--set", "train.batch=32")
    first, *_, last = map(json.loads, (run / "metrics.jsonl").open())
    assert last["policy_loss"] < first["policy_loss"] - 0.3
    assert last["plies_left_loss"] < first["plies_left_loss"] / 4

    assert len(extended.json("predict", "--model", run)["moves"]) == 20
    distances = extended.json("model", "encode", "--model", run)["inputs"]["extra_features"]["data"]
    assert distances[56:] == [4, 3, 2, 1, 0, 1, 2, 3]
    extended.run("model", "export", "--model", run, "-o", tmp_path / "model.onnx")
    assert "unknown setting 'model.pooling_width'" in hunch.error("predict", "--model", run)


def test_its_setting_is_like_any_other(hunch, tmp_path):
    extended = type(hunch)()
    extended.path = os.environ["HUNCH_EXAMPLE_BINARY"]
    info = ["model", "info", "--preset", EXAMPLE / "pooling.toml", "--set"]
    narrow, wide = (extended.json(*info, f"model.pooling_width={n}") for n in [10, 11])
    # Each of the two blocks has two layers with biases into that width, and one out of it.
    assert wide["parameters"] - narrow["parameters"] == 2 * (2 * 33 + 32)
    assert "from 1 to 8192" in extended.error(*info, "model.pooling_width=0")

    # A model that does not use the family opens in a build without it.
    extended.run("model", "init", "--preset", "hunch-plain", "-o", tmp_path / "plain")
    assert len(hunch.json("predict", "--model", tmp_path / "plain")["moves"]) == 20
