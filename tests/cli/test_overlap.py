"""A game is the same game in every export, and is never both trained on and measured on."""

import json
import re
import shutil
from pathlib import Path

import pytest

from runs import TINY

STORED = Path(__file__).parents[1] / "formats"


def without_clocks(text):
    return re.sub(r"\{[^}]*\}", "", text)


def without_tags(text):
    return re.sub(r"\[(White|Black|TimeControl|\w+Elo) .*\n", "", text)


def with_evals(text):
    return text.replace("[%clk", "[%eval 0.2] [%clk")


FORMS = [without_clocks, without_tags, with_evals]


def write(path, games, form=str):
    path.write_text(form("\n\n".join(map(str, games))), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def long_games(games):
    return [game for game in games if game.end().ply() >= 30]


@pytest.fixture
def train(tmp_path):
    return lambda *data: ["train", "-o", tmp_path / "run", "--steps", 2, "--data", *data, *TINY]


@pytest.mark.parametrize("form", FORMS)
def test_every_export_has_the_same_split(hunch, long_games, tmp_path, form):
    def held_out(name, form):
        file = write(tmp_path / f"{name}.pgn", long_games, form)
        hunch.run("data", "build", file, "--validation", 0.3, "-o", tmp_path / name)
        export = hunch.run("data", "export", tmp_path / name, "--part", "validation", "-o", "-")
        return [json.loads(line)["fen"] for line in export.stdout.splitlines()]

    assert held_out("whole", str) == held_out("other", form) != []


def test_a_model_knows_its_games_in_every_export(hunch, train, long_games, tmp_path):
    def warnings(games, form):
        file = write(tmp_path / "test.pgn", games, form)
        return hunch.json("eval", "moves", file, "--model", tmp_path / "run")["warnings"]

    hunch.run(*train(write(tmp_path / "a.pgn", long_games[:40])), "data.validation=0")
    for form in FORMS:
        (warning,) = warnings(long_games[20:60], form)
        assert "about 50% of these" in warning
    assert warnings(long_games[40:80], without_clocks) == []


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_stored_model_knows_its_games_when_clocks_are_added(hunch, tmp_path, version):
    export = ["data", "export", STORED / version / "dataset", "--part", "train", "-o", "-"]
    text = hunch.run(*export, "--format", "pgn", "--min-plies", 10).stdout
    games = re.split(r"\n\n(?=\[)", text)
    model = next((STORED / version).rglob("model.safetensors"))
    untimed = [game for game in games if "%clk" not in game]
    timed = [
        re.sub(r"(?m)^(1\.|40\.\.\.) \S+", r"\g<0> {[%clk 0:01:00]}", game) for game in untimed
    ]
    assert all("%clk" in game for game in timed)
    for given in [games, timed]:
        file = write(tmp_path / "test.pgn", given)
        (warning,) = hunch.json("eval", "moves", file, "--model", model)["warnings"]
        assert "about 100% of these" in warning


@pytest.mark.parametrize("form", [str, *FORMS])
def test_a_test_set_inside_the_training_data_is_refused(hunch, train, long_games, tmp_path, form):
    test = write(tmp_path / "test.pgn", long_games[:10], form)
    flags = [f"data.test=['{test}']", "data.validation=0"]
    error = hunch.error(*train(write(tmp_path / "a.pgn", long_games)), *flags)
    assert "10 of the 10 test games are also among the training data" in error


def test_a_few_training_games_are_left_out_of_a_test_set(hunch, train, long_games, tmp_path):
    def run(games):
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        test = write(tmp_path / "test.pgn", games, without_clocks)
        flags = [f"data.test=['{test}']", "data.validation=0", "--json"]
        return hunch.run(*train(write(tmp_path / "a.pgn", long_games[:40])), *flags)

    mixed, clean = run(long_games[37:50]), run(long_games[40:50])
    assert "3 of the 13 test games" in mixed.stderr and "also among" not in clean.stderr
    assert json.loads(mixed.stdout)["validation"] == json.loads(clean.stdout)["validation"]


def test_one_dataset_does_not_validate_on_what_another_trains_on(
    hunch, train, long_games, tmp_path
):
    for name, games, share in [("a", long_games[:40], 0), ("b", long_games[:40], 0.5)]:
        file = write(tmp_path / "games.pgn", games)
        hunch.run("data", "build", file, "--validation", share, "-o", tmp_path / name)
    said = hunch.run(*train(tmp_path / "a", tmp_path / "b")).stderr
    assert "are left out of validation" in said and "and 0 games for validation" in said


def test_a_stored_run_keeps_its_split_when_its_games_are_built_anew(hunch, tmp_path):
    def resume(name, dataset):
        run = shutil.copytree(STORED / "1/run", tmp_path / name)
        report = hunch.json("train", "-o", run, "--data", dataset, "--steps", 42)
        return report["games"], report["validation"]

    # A build of the same files today gives the same shards, under a manifest of version 2.
    rebuilt = shutil.copytree(STORED / "1/dataset", tmp_path / "rebuilt")
    manifest = json.loads((rebuilt / "manifest.json").read_text())
    del manifest["checksum"]
    (rebuilt / "manifest.json").write_text(json.dumps({**manifest, "format_version": 2}))
    assert resume("new", rebuilt) == resume("old", STORED / "1/dataset")


def test_a_stored_run_goes_on_with_a_test_set_that_it_trains_on(hunch, tmp_path):
    run = shutil.copytree(STORED / "1/run", tmp_path / "run")
    config = (run / "config.toml").read_text()
    config = config.replace("test = []", f"test = ['{STORED / '1/dataset.pgn'}']")
    (run / "config.toml").write_text(config)
    said = hunch.run("train", "-o", run, "--data", STORED / "1/dataset", "--steps", 42).stderr
    assert "resuming from step 40" in said and "also among the training data; they stay" in said
