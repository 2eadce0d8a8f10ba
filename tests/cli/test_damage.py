"""Damaged files, newer ones, and disks that refuse: each gets one line, and nothing is lost."""

import json
import random
import resource
import shutil
import subprocess

import pytest

from runs import TINY

SMALL = ["--preset", "hunch", "--set", "model.width=8", "model.depth=1", "model.policy_width=8"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def damaged(whole):
    """Cut short or with one bit flipped, both in the header and anywhere."""
    rng = random.Random(1)
    for reach in [64, 2000, len(whole)]:
        yield whole[: rng.randrange(min(reach, len(whole)))]
        for _ in range(3):
            changed = bytearray(whole)
            changed[rng.randrange(min(reach, len(whole)))] ^= 1 << rng.randrange(8)
            yield bytes(changed)
    yield b""
    yield whole[:-1]


def check_refusals(hunch, file, versions, *command, saying=""):
    for version in versions:
        file.write_bytes(version)
        before = contents(file.parent)
        [line] = hunch.error(*command).splitlines()
        assert str(file) in line and saying in line and "json.exception" not in line
        assert contents(file.parent) == before


def newer(file):
    version = b"2" if file.name.startswith("checkpoint") else b"3"
    return [file.read_bytes().replace(b'"format_version":"1"', b'"format_version":"%s"' % version)]


def test_a_model(hunch, tmp_path):
    file = tmp_path / "model.safetensors"
    hunch.run("model", "init", *SMALL, "-o", file)
    whole = file.read_bytes()
    check_refusals(hunch, file, newer(file), "predict", "--model", file, saying="update Hunch")
    check_refusals(hunch, file, damaged(whole), "predict", "--model", file)


def test_a_dataset(hunch, pgn, tmp_path):
    hunch.run("data", "build", pgn, "-o", tmp_path)
    [shard] = tmp_path.glob("*.shard")
    whole = shard.read_bytes()
    for command in [["data", "info"], ["eval", "moves"]]:
        check_refusals(hunch, shard, damaged(whole), *command, tmp_path, saying="damaged")
    file = tmp_path / "manifest.json"
    manifest = json.loads(file.read_text())
    later = json.dumps({**manifest, "format_version": 3}).encode()
    check_refusals(hunch, file, [later], "data", "info", tmp_path, saying="update Hunch")
    manifest["holdout"]["validation"] = 0.5
    check_refusals(
        hunch, file, [json.dumps(manifest).encode()], "data", "info", tmp_path, saying="damaged"
    )
    del manifest["checksum"]
    broken = [json.dumps({**manifest, key: 7}).encode() for key in ["shards", "origin", "holdout"]]
    check_refusals(hunch, file, [b"", b"{", b"[]", *broken], "data", "info", tmp_path)
    file.write_text(json.dumps(manifest))
    shard.write_bytes(whole)
    assert hunch.json("data", "info", tmp_path)["validation_games"] > 50


@pytest.fixture
def run(hunch, pgn, tmp_path):
    hunch.run("train", "--data", pgn, "-o", tmp_path / "run", "--steps", 2, *TINY)
    return tmp_path / "run"


def test_a_checkpoint(hunch, run):
    file = run / "checkpoint.safetensors"
    some = list(damaged(file.read_bytes()))[::3]
    check_refusals(hunch, file, newer(file), "train", "-o", run, saying="update Hunch")
    check_refusals(hunch, file, some, "train", "-o", run)


def test_a_model_without_its_checkpoint_is_not_trained_over(hunch, run):
    (run / "checkpoint.safetensors").unlink()
    before = contents(run)
    assert "--from" in hunch.error("train", "-o", run)
    assert contents(run) == before


def test_a_persons_own_config_is_not_taken_for_a_run(hunch, pgn, tmp_path):
    (tmp_path / "config.toml").write_text("# Mine.\n[model]\nwidth = 16\n")
    before = contents(tmp_path)
    assert "--preset" in hunch.error("train", "--data", pgn, "-o", tmp_path, "--steps", 1)
    assert contents(tmp_path) == before


def test_a_persons_own_dataset_is_not_taken_for_a_runs(hunch, pgn, tmp_path):
    hunch.run("data", "build", pgn, "-o", tmp_path / "data", "--min-elo", 1500)
    before = contents(tmp_path)
    assert "not made by a run" in hunch.error("train", "--data", pgn, "-o", tmp_path, "--steps", 1)
    assert contents(tmp_path) == before


def test_a_run_keeps_its_games_whatever_becomes_of_their_file(hunch, games, tmp_path):
    file, run = tmp_path / "games.pgn", tmp_path / "run"
    file.write_text("\n\n".join(map(str, games[:20])), encoding="utf-8")
    command = ["train", "--data", file, "-o", run, *TINY]
    hunch.run(*command, "--steps", 1)
    file.touch()
    assert hunch.json(*command, "--steps", 2)["steps"] == 2
    before = contents(run)
    file.write_text("\n\n".join(map(str, games[:30])), encoding="utf-8")
    assert "leave out --data" in hunch.error(*command, "--steps", 3)
    assert contents(run) == before
    assert hunch.json("train", "-o", run, "--steps", 3)["steps"] == 3
    file.unlink()
    assert hunch.json("train", "-o", run, "--steps", 4)["steps"] == 4


def test_a_finished_run_leaves_its_model_alone(hunch, pgn, run):
    model = run / "model.safetensors"
    whole = model.read_bytes()
    beside = run.with_name("measured.safetensors")
    hunch.run("model", "precision", pgn, "--model", run, "-o", beside)
    measured = beside.replace(model).read_bytes()
    assert "already finished" in hunch.run("train", "-o", run).stderr
    assert model.read_bytes() == measured != whole
    model.write_bytes(whole[:-1])
    hunch.run("train", "-o", run)
    assert model.read_bytes() == whole


@pytest.mark.parametrize("words", ["--help", "--version", "completions bash", "predict"])
def test_output_that_cannot_be_written_is_an_error(hunch, words):
    with open("/dev/full", "w") as full:
        done = subprocess.run(hunch.command(*words.split()), stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"cannot write" in done.stderr


def on_a_full_disk(hunch, *command):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = subprocess.run(hunch.command(*command), preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    return done.stderr.splitlines()[-1]


def test_a_full_disk_keeps_the_last_checkpoint(hunch, run):
    before = contents(run)
    assert "cannot write" in on_a_full_disk(hunch, "train", "-o", run, "--steps", 4)
    assert contents(run) == before
    assert hunch.json("train", "-o", run, "--steps", 4)["steps"] == 4


def test_a_full_disk_keeps_the_dataset_that_was_there(hunch, pgn, tmp_path):
    hunch.run("data", "build", pgn, "-o", tmp_path, "--min-elo", 1500)
    before = contents(tmp_path)
    command = ["data", "build", pgn, "-o", tmp_path, "--overwrite"]
    assert "cannot write" in on_a_full_disk(hunch, *command)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "words",
    [
        "model init --preset scaling-small -o",
        "model export -o",
        "data endings KQK --games 5 -o",
        "data export GAMES --format pgn -o",
        "data sample GAMES -o",
        "eval moves GAMES --positions 20 --dump",
        "eval moves GAMES --positions 20 --report",
        "eval match --opponent random --endings KQK --games 1 --pgn",
        "eval match --opponent random --endings KQK --games 1 --report",
        "review SHORT --no-engine --pgn",
        "review SHORT --no-engine --html",
    ],
)
def test_a_file_is_replaced_only_when_asked_and_only_whole(hunch, pgn, tmp_path, words):
    short, file = tmp_path / "short.pgn", tmp_path / "mine"
    short.write_text("1. e4 e5 *")
    command = [{"GAMES": pgn, "SHORT": short}.get(word, word) for word in words.split()]
    file.write_text("mine")
    shutil.copy(file, tmp_path / "mine.partial")
    before = contents(tmp_path)
    [line] = hunch.error(*command, file).splitlines()
    assert "--overwrite" in line
    # Not even root can write below a file.
    [line] = hunch.error(*command, file / "below").splitlines()
    assert f"cannot write {file}" in line
    assert f"cannot write {file}" in on_a_full_disk(hunch, *command, file, "--overwrite")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("words", ["data build", "train --data"])
def test_a_folder_that_cannot_be_made(hunch, pgn, words):
    [line] = hunch.error(*words.split(), pgn, "-o", pgn / "below").splitlines()
    assert "cannot create" in line


def test_two_outputs_cannot_share_a_file(hunch, pgn, tmp_path):
    flags = ["--dump", tmp_path / "one", "--report", f"{tmp_path}/./one"]
    assert "place of its own" in hunch.error("eval", "moves", pgn, *flags, status=2)


@pytest.mark.parametrize(
    "words", ["eval moves GAMES --dump", "data sample GAMES -o", "model export -o"]
)
def test_a_dash_is_not_taken_for_a_files_name(hunch, pgn, tmp_path, words):
    (tmp_path / "-").write_text("mine")
    command = hunch.command(*[pgn if word == "GAMES" else word for word in words.split()], "-")
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "standard output" in done.stderr
    assert (tmp_path / "-").read_text() == "mine"
