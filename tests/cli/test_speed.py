"""What the fast paths promise besides speed."""

import json

import numpy as np
import pytest
from safetensors import deserialize
from safetensors.numpy import load_file

from conftest import LIGHT

# After a change that is meant to alter play, take the new one from `hunch bench`.
SIGNATURE = "63a951f335f3d5bf"


def policy(hunch, *flags, **options):
    answer = hunch.json("predict", "--moves", "e4 c5 Nf3 d6 d4", *flags, **options)
    return {move["uci"]: move["p"] for move in answer["moves"]}


@pytest.mark.parametrize("environment", [{}, {"HUNCH_SIMD": "scalar"}])
def test_the_signature_of_the_moves_in_fp32(hunch, environment):
    if LIGHT and environment:
        pytest.skip("slow under a sanitizer, where shorter tests run the plain kernels")
    assert hunch.json("bench", "--seconds", 0, env=environment)["signature"] == SIGNATURE


@pytest.mark.parametrize("model", ["human", "strong"])
def test_the_shipped_default_was_measured_and_can_be_overridden(hunch, model):
    info = hunch.json("model", "info", "--model", model)
    cost = info["precision_trial"][info["precision"]]
    assert cost["top1"] >= -0.001 and cost["log_loss"] <= 0.003
    answers = {
        name: policy(hunch, "--model", model, "--precision", name)
        for name in ["fp32", "bf16", "int8"]
    }
    assert policy(hunch, "--model", model) == answers[info["precision"]]
    for name in ["bf16", "int8"]:
        assert answers[name] != answers["fp32"]
        assert answers[name] == pytest.approx(answers["fp32"], abs=0.02)
        plain = policy(hunch, "--model", model, "--precision", name, env={"HUNCH_SIMD": "scalar"})
        assert plain == pytest.approx(answers[name], abs=0.02)


def test_new_weights_are_fp32_until_they_are_measured(hunch, pgn, tmp_path):
    run, measured = tmp_path / "run", tmp_path / "measured"
    hunch.run("train", "--from", "human", "--data", pgn, "-o", run, "--steps", 1)
    assert hunch.json("model", "info", "--model", run)["precision"] == "fp32"

    command = ["model", "precision", pgn, "--model", run, "-o", measured]
    assert "too few" in hunch.error(*command, "--positions", 100)
    report = hunch.json(*command)
    trial = report["against_fp32"]
    good = [
        name
        for name in ["bf16", "int8"]
        if trial[name]["top1"] >= -0.001 and trial[name]["log_loss"] <= 0.003
    ]
    assert report["precision"] == ["fp32", *good][-1]
    assert (
        hunch.json("bench", "--model", measured, "--seconds", 0)["precision"] == report["precision"]
    )


def test_halved_weights_are_the_nearest_in_bf16(hunch, pgn, tmp_path):
    whole, halved, again = (tmp_path / name for name in ["whole", "halved", "again"])
    hunch.run("model", "init", "--preset", "hunch-plain", "-o", whole)
    hunch.run("model", "precision", pgn, "--model", whole, "--halve", "-o", halved)
    assert halved.stat().st_size < 0.52 * whole.stat().st_size
    stored = dict(deserialize(halved.read_bytes()))
    for name, exact in load_file(whole).items():
        assert stored[name]["dtype"] == "BF16"
        upper = np.frombuffer(stored[name]["data"], np.uint16).astype(np.uint32)
        assert (upper << 16).view(np.float32) == pytest.approx(exact.ravel(), rel=2**-8), name

    # Other commands keep it halved, and training gives the weights their other half back.
    hunch.run("model", "policy", "--model", halved, "--use", "avoid-draws", "-o", again)
    assert dict(deserialize(again.read_bytes())) == stored
    hunch.run("train", "--from", halved, "--data", pgn, "-o", tmp_path / "run", "--steps", 1)
    assert load_file(tmp_path / "run/model.safetensors").keys() >= stored.keys()


def test_bench_takes_batches_threads_and_data(hunch, pgn):
    report = hunch.json("bench", "--batch", 64, "--threads", 2, "--seconds", 0)
    assert (report["positions"], report["threads"]) == (64, 2)
    loader = hunch.json("bench", "--data", pgn, "--threads", 2, "--seconds", 0)
    assert loader["positions"] > 5000
    assert loader["positions_per_second_per_worker"] == pytest.approx(
        loader["positions_per_second"] / 2, abs=1
    )


def test_threads_change_no_answer(hunch, tmp_path):
    model = tmp_path / "run"
    data = tmp_path / "one.pgn"
    data.write_text("1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 1-0")
    small = ["model.depth=1", "train.batch=4", "train.warmup_steps=1", "data.validation=0"]
    hunch.run(
        "train",
        "--preset",
        "chess-gpt-16m",
        "--data",
        data,
        "-o",
        model,
        "--steps",
        3,
        "--set",
        *small,
    )
    assert policy(hunch, "--model", model, "--threads", 2) == policy(hunch, "--model", model)
    commands = ["setoption name Threads value 2\ngo\n", "go\n"]
    answers = [hunch.run("uci", "--model", model, stdin=text).stdout for text in commands]
    assert len({line for text in answers for line in text.splitlines() if "string p" in line}) == 1


def test_libtorch_still_trains(hunch, pgn, tmp_path):
    losses = []
    for backend in ["native", "libtorch"]:
        run = tmp_path / backend
        settings = [
            f"train.backend={backend}",
            "train.batch=32",
            "train.precision=fp32",
            "model.depth=1",
        ]
        hunch.run(
            "train",
            "--data",
            pgn,
            "-o",
            run,
            "--steps",
            10,
            "--set",
            *settings,
            "train.validation_positions=64",
        )
        losses.append(json.loads((run / "metrics.jsonl").read_text().splitlines()[-1])["loss"])
    assert losses[0] == pytest.approx(losses[1], abs=0.002)
