"""Sweeps, reports, branches and the order of the data."""

import json
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import chess
import pytest

from runs import TINY, curve, metrics, weight_gap

SMALL = """
[set]
model = { width = 16, depth = 1, heads = 2, policy_width = 16 }
train = { steps = 30, batch = 16, validation_positions = 64, validations = 1, log_steps = 5 }
data.validation = 0.1
"""


@pytest.fixture
def sweep(pgn, tmp_path):
    def arguments(text, *more):
        (tmp_path / "sweep.toml").write_text(text)
        return ["sweep", tmp_path / "sweep.toml", "--data", pgn, "-o", tmp_path / "out", *more]

    return arguments


@pytest.fixture
def train(pgn):
    return lambda folder, *more: ["train", "--data", pgn, "-o", folder, *TINY, *more]


def test_laws_are_fitted_and_finished_runs_are_skipped(hunch, sweep, tmp_path):
    text = f'laws = true\n{SMALL}[grid]\n"model.width" = [8, 16, 32]\ntrain.steps = [5, 20, 80]'
    report = hunch.json(*sweep(text, "--jobs", 2))
    assert [run["positions"] for run in report["runs"]] == [80, 320, 1280] * 3
    laws = report["laws"]
    assert len(laws["data"]) == len(laws["size"]) == 3
    assert all(law["exponent"]["value"] > 0 for law in laws["data"])
    assert laws["compute"]["exponent"]["value"] > 0 and laws["joint"]["beta"]["ci95"]
    assert report == json.loads((tmp_path / "out/report.json").read_text())
    assert (tmp_path / "out/report.html").read_text().count("<svg") == 4
    for plot in (tmp_path / "out/plots").iterdir():
        assert "polyline" in str(list(ElementTree.parse(plot).getroot()))

    again = hunch.run(*sweep(text, "--json"))
    assert "9 of 9 runs are finished" in again.stderr and json.loads(again.stdout) == report
    assert "another train.adam_lr" in hunch.error(*sweep(text, "--set", "train.adam_lr=0.1"))


def test_runs_on_other_games_are_not_mixed_in(hunch, sweep, pgn, games, tmp_path):
    hunch.run(*sweep(SMALL))
    elsewhere = tmp_path / pgn.name
    command = [elsewhere if word == pgn else word for word in sweep(SMALL)]
    assert hunch.json(*command, "--report-only")["runs"][0]["status"] == "finished"
    elsewhere.write_bytes(pgn.read_bytes())
    assert "1 of 1 runs are finished" in hunch.run(*command).stderr
    elsewhere.write_text("\n\n".join(map(str, games[:99])), encoding="utf-8")
    assert "on other games" in hunch.error(*command)


def test_a_misspelt_metric_costs_one_run(hunch, sweep, tmp_path):
    text = f'metric = "los"\nseeds = [0, 1, 2]\n{SMALL}'
    assert "did you mean 'loss'" in hunch.error(*sweep(text))
    assert len(list(tmp_path.glob("out/runs/*"))) == 1


def test_variants_are_compared_over_seeds_and_one_may_diverge(hunch, sweep):
    text = f"""seeds = [0, 1, 2]\n{SMALL}
        [[grid.recipe]]
        name = "usual"
        [[grid.recipe]]
        name = "the same"
        train.log_steps = 7
        [[grid.recipe]]
        name = "idle"
        train = {{ adam_lr = 0, muon_lr = 0 }}
        [[grid.recipe]]
        name = "wild"
        train = {{ adam_lr = 1e30, muon_lr = 1e30 }}
        """
    report = hunch.json(*sweep(text, "--jobs", 2))
    assert [run["status"] for run in report["runs"]] == ["finished"] * 9 + ["failed"] * 3
    usual, same, idle = report["variants"]
    assert same["against_first"]["loss"]["within_noise"]
    assert not idle["against_first"]["loss"]["within_noise"]
    assert usual["means"]["top1@1400-1799"]["ci95"]


def test_an_interrupted_sweep_resumes(hunch, sweep, tmp_path):
    arguments = sweep(f"{SMALL}[grid]\nmodel.width = [8]\ntrain.steps = [5, 600]")
    log = tmp_path / "out/runs/width=8,steps=600,seed=0/metrics.jsonl"
    with subprocess.Popen(hunch.command(*arguments), stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size):
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        process.communicate()
    statuses = [run["status"] for run in hunch.json(*arguments, "--report-only")["runs"]]
    assert statuses == ["finished", "unfinished"]
    notes = hunch.run(*arguments).stderr
    assert "1 of 2 runs are finished" in notes and "resuming from step" in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[grids]", "did you mean 'grid'"),
        ("[grid]\nmodel.widht = [8]\ntrain.steps = [1]", "did you mean 'model.width'"),
        ("[grid]\nmodel.width = 8", "must be a list"),
        ("[grid]\ntrain.steps = [1, 1]", "twice"),
        ("[grid]\ntrain.steps = [1]\nmodel.heads = [2, 5]", "heads=5"),
        ("seeds = [0.5]", "whole numbers"),
        ("laws = true", "steps or epochs"),
        ("laws = true\n[grid]\ntrain.steps = [1]\ndata.validation = [0.1, 0.2]", "one test set"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(hunch, sweep, tmp_path, text, message):
    assert message in hunch.error(*sweep(text))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("file", sorted(Path(__file__).parents[2].glob("sweeps/*.toml")), ids=str)
def test_the_sweeps_in_the_repository_are_sound(hunch, pgn, tmp_path, file):
    report = hunch.json("sweep", file, "--data", *[pgn] * 3, "-o", tmp_path, "--report-only")
    assert len(report["runs"]) >= 6


def test_a_single_pass_and_a_test_set(hunch, train, pgn, tmp_path):
    once = "data.single_pass=true"
    assert "seen once each" in hunch.error(*train(tmp_path / "a", once, "--steps", 500))
    assert "also among" in hunch.error(*train(tmp_path / "a", f"data.test=['{pgn}']"))
    test = tmp_path / "test.pgn"
    test.write_text("1. e4 e5 2. Nf3 *")
    flags = [f"data.test=['{test}']", "train.by_band=true", once, "--steps", 5]
    found = hunch.json(*train(tmp_path / "b", *flags))["validation"]
    assert [key for key in found if key.startswith("top1@")] == ["top1@unrated"]


def test_a_curriculum_has_the_same_examples_by_rising_depth(hunch, games, tmp_path):
    lines = []
    for number, game in enumerate(games):
        board = chess.Board()
        for move in list(game.mainline_moves())[:12]:
            pvs = [{"cp": 0, "line": move.uci()}]
            evals = [{"depth": 4 + 4 * (number % 3), "pvs": pvs}]
            lines.append(json.dumps({"fen": board.fen(), "evals": evals}))
            board.push(move)
    (tmp_path / "labels.jsonl").write_text("\n".join(lines))

    def depths(name, *more):
        flags = ["--preset", "hunch-strong", "--data", tmp_path / "labels.jsonl", "--steps", 40]
        hunch.run("train", *flags, "-o", tmp_path / name, *TINY, "train.log_steps=1", *more)
        return curve(tmp_path / name, "label_depth")

    shuffled, rising = depths("shuffled"), depths("rising", "data.curriculum=depth")
    assert rising == sorted(rising) and (rising[0], rising[-1]) == (4, 12)
    assert shuffled != sorted(shuffled) and sum(shuffled) == pytest.approx(sum(rising))
    assert "cannot change" in hunch.error("train", "-o", tmp_path / "rising", "--steps", 50)


def test_a_branch_is_the_run_that_would_have_decayed_there(hunch, train, tmp_path):
    trunk, branch, direct = (tmp_path / name for name in ["trunk", "branch", "direct"])
    warmup = "train.warmup_steps=4"
    hunch.run(*train(trunk, warmup, "train.decay=0", "train.keep_every=20", "--steps", 50))
    hunch.run(*train(direct, warmup, "train.decay=0.5", "--steps", 40))
    before = metrics(trunk)
    arguments = ["train", "--branch", trunk / "checkpoints/step-20.safetensors", "-o", branch]
    assert "must be above" in hunch.error(*arguments, "--steps", 20)
    assert hunch.json(*arguments, "--steps", 40)["steps"] == 40
    assert curve(branch, "rate_factor")[-2:] == pytest.approx([0.275, 0.025])
    assert weight_gap(branch, direct) < 1e-6 and metrics(trunk) == before
    assert "already finished" in hunch.run(*arguments).stderr
    assert "something other" in hunch.error("train", "--branch", trunk, "-o", direct)
    assert hunch.json("train", "--branch", trunk, "-o", tmp_path / "end")["steps"] == 63


def test_a_report_overlays_runs_even_live_ones(hunch, train, tmp_path):
    runs = [tmp_path / "one", tmp_path / "<b>live"]
    for run in runs:
        hunch.run(*train(run, "--steps", 10))
    with (runs[1] / "metrics.jsonl").open("a") as log:
        log.write('{"step": 15, "lo')
    page = tmp_path / "page.html"
    for _ in range(2):
        report = hunch.json("report", *runs, "-o", page)
    assert [len(run["metrics"]) for run in report["runs"]] == [3, 3]
    assert "<b>live" not in page.read_text() and "validation/loss" in page.read_text()
    page.write_text("mine")
    assert "--overwrite" in hunch.error("report", *runs, "-o", page)
    assert "not a run" in hunch.error("report", runs[0] / "data", "-o", tmp_path / "other.html")


def test_the_engine_head_learns_from_evals(hunch, games, tmp_path):
    text = "".join(f"{game}\n\n".replace("[%clk", "[%eval 0.0] [%clk") for game in games)
    (tmp_path / "evals.pgn").write_text(text)
    flags = [*TINY, "model.side_heads=['engine']", "model.history=false", "--steps", 10]
    hunch.run("train", "--data", tmp_path / "evals.pgn", "-o", tmp_path / "run", *flags)
    assert 0.6 < curve(tmp_path / "run", "engine_loss")[-1] < 0.7

    def chances(moves):
        return hunch.json("predict", "--model", tmp_path / "run", "--moves", moves)["moves"]

    assert chances("Nf3 Nf6 Nc3") == chances("Nc3 Nf6 Nf3")


def test_a_run_is_estimated(hunch):
    def estimate(*flags):
        return hunch.json("model", "info", "--preset", *flags)["run_estimate"]

    small, large = estimate("hunch", "--steps", 100), estimate("chessbook", "--positions", 25600)
    assert small["positions"] == large["positions"] == 25600
    assert large["flops"] > 100 * small["flops"] and large["memory_bytes"] > 1e9
    assert small["seconds"] > 0
    on_gpu = estimate("hunch", "--steps", 100, "--gpu-tflops", 1)
    assert on_gpu["gpu_seconds"] == pytest.approx(small["flops"] / 1e12)
