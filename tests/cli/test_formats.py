"""Files in every version of each format keep opening, whole. Never make them anew: a new
version gets a folder of its own."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors.numpy import load_file

STORED = Path(__file__).parents[1] / "formats/1"


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_dataset(hunch):
    exported = hunch.run("data", "export", STORED / "dataset", "-o", "-", "--format", "pgn").stdout
    assert exported == (STORED / "dataset.pgn").read_text()
    labels = hunch.run("data", "export", STORED / "dataset", "-o", "-", "--labelled").stdout
    stored = lines_of((STORED / "labels.jsonl").read_text())
    for row, old in zip(lines_of(labels), stored, strict=True):
        assert row | old == row
    assert hunch.json("data", "info", STORED / "dataset")["validation_games"] == 5


def test_a_dataset_of_version_2(hunch):
    stored = STORED.with_name("2")
    held = ["data", "export", stored / "dataset", "--part", "validation", "-o", "-"]
    assert hunch.run(*held, "--format", "pgn").stdout == (stored / "validation.pgn").read_text()


def test_labels_keep_the_split_of_their_dataset(hunch, stockfish, tmp_path):
    def positions(dataset, part):
        command = ["data", "export", dataset, "--part", part, "-o", "-"]
        return {line["fen"] for line in lines_of(hunch.run(*command).stdout)}

    for version in ["1", "2"]:
        dataset = STORED.with_name(version) / "dataset"
        hunch.run("data", "label", dataset, "--depth", 1, "-o", tmp_path / version, *stockfish)
        # A position that several games share is labelled only in the first.
        for part in ["train", "validation"]:
            assert set() < positions(tmp_path / version, part) <= positions(dataset, part)


def test_the_model(hunch):
    for case in lines_of((STORED / "answers.jsonl").read_text()):
        command = ["predict", "--batch", "--model", STORED / "run/model.safetensors"]
        answer = json.loads(hunch.run(*command, stdin=json.dumps(case["request"])).stdout)
        assert answer["wdl"] == pytest.approx(case["wdl"], abs=1e-4)
        for key in ["p", "think_seconds"]:
            found = {move["uci"]: move[key] for move in answer["moves"]}
            assert found == pytest.approx(case[key], rel=1e-3)


def test_the_same_model_halved_in_version_2(hunch):
    command = ["predict", "--batch", "--model", STORED.with_name("2") / "halved.safetensors"]
    for case in lines_of((STORED / "answers.jsonl").read_text()):
        answer = json.loads(hunch.run(*command, stdin=json.dumps(case["request"])).stdout)
        found = {move["uci"]: move["p"] for move in answer["moves"]}
        assert found == pytest.approx(case["p"], rel=0.05)


def test_the_checkpoint(hunch, tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    resume = ["train", "-o", run, "--data", STORED / "dataset"]
    # A finished run writes its model again, from the checkpoint alone.
    (run / "model.safetensors").unlink()
    assert "already finished, at step 40" in hunch.run(*resume).stderr
    stored, written = (load_file(folder / "model.safetensors") for folder in [STORED / "run", run])
    assert stored.keys() == written.keys()
    for name, tensor in stored.items():
        assert written[name] == pytest.approx(tensor, abs=1e-6), name
    assert "resuming from step 40" in hunch.run(*resume, "--steps", 45).stderr
