"""What is in dist/, installed elsewhere as a user would. `./run test-packages` makes it first."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import pytest

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def alone(*command):
    """With an empty environment, and an empty folder where the checkout was."""
    hide = 'mount -t tmpfs none "$0" && exec env -i "$@"'
    return output_of("unshare", "-rm", "sh", "-c", hide, ROOT, *command, cwd="/")


def only(pattern):
    [path] = ROOT.glob(f"dist/{pattern}")
    return path


def conda_environment(folder, *packages):
    channels = ["--override-channels", "-c", "conda-forge"]
    if "hunch" in packages:
        channels[1:1] = ["-c", ROOT / "dist/conda"]
    output_of("micromamba", "create", "--yes", "--quiet", "--prefix", folder, *channels, *packages)
    return folder


def check_examples(folder, *flags, within=()):
    examples = shutil.copytree(ROOT / "examples", folder / "examples")
    output_of(*within, "cmake", "-S", examples, "-B", folder / "out", "-G", "Ninja", *flags)
    output_of(*within, "cmake", "--build", folder / "out")
    assert alone(folder / "out/predict", "e4 e5 Nf3").startswith("Nc6 ")
    assert re.search(r" (1-0|0-1|1/2-1/2)$", alone(folder / "out/self_play"))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    output_of("tar", "-xf", only("hunch-*-linux-*.tar.gz"), "-C", folder, "--strip-components=1")
    return folder


@pytest.fixture(scope="module")
def pgn(tmp_path_factory):
    """Games between players who take what they can."""
    rng, texts = random.Random(1), []
    for _ in range(300):
        board = chess.Board()
        while board.ply() < 40 and not board.is_game_over():
            board.push(rng.choice(list(board.generate_legal_captures()) or list(board.legal_moves)))
        tags = '[WhiteElo "1500"]\n[BlackElo "1500"]\n[Result "1-0"]'
        texts.append(f"{tags}\n\n{chess.Board().variation_san(board.move_stack)} 1-0\n\n")
    folder = tmp_path_factory.mktemp("games")
    (folder / "train.pgn").write_text("".join(texts[20:]))
    (folder / "test.pgn").write_text("".join(texts[:20]))
    return folder


def test_the_archive_stands_alone(archive):
    assert json.loads(alone(archive / "bin/hunch", "predict", "--json"))["moves"][0]["san"] == "e4"
    for line in alone("/usr/bin/ldd", archive / "bin/hunch").splitlines():
        assert str(archive) in line or re.search(
            r"vdso|ld-linux|lib(c|m|dl|rt|pthread|resolv)\.so", line
        )
    notices = (archive / "share/doc/hunch/NOTICES").read_text()
    assert all(f"\n{name} " in notices for name in ["libcurl", "openssl", "icu", "fmt", "cli11"])


def test_the_archive_fine_tunes_on_one_player_and_plays(archive, pgn, tmp_path):
    hunch, data, run = archive / "bin/hunch", tmp_path / "data", tmp_path / "run"
    games = tmp_path / "games.pgn"
    games.write_text((pgn / "train.pgn").read_text().replace("[WhiteElo", '[White "Sam"][WhiteElo'))
    alone(hunch, "data", "build", games, "-o", data)
    tune = ["train", "--from", "human", "--data", data, "--player", "Sam"]
    alone(hunch, *tune, "-o", run, "--steps", "20")
    before, after = (
        json.loads(alone(hunch, "eval", "moves", pgn / "test.pgn", "--model", model, "--json"))
        for model in ["human", run]
    )
    assert after["all"]["log_loss"] < before["all"]["log_loss"] - 0.5
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci([hunch, "uci", "--model", run]) as engine:
        while not board.is_game_over(claim_draw=True):
            board.push(engine.play(board, chess.engine.Limit(time=0.01)).move)


def test_the_examples_against_the_archive(archive, tmp_path):
    check_examples(tmp_path, f"-DCMAKE_PREFIX_PATH={archive}")


def test_fish_and_zsh_complete(archive):
    fish = f"set PATH {archive}/bin; source share/fish/*/hunch.fish; complete -C 'hunch data dow'"
    assert output_of("fish", "-c", fish, cwd=archive).split() == ["download"]
    zsh = """compdef() { :; }; compadd() { print $found; }; source share/zsh/*/_hunch
        words=(bin/hunch data dow); CURRENT=3; _hunch"""
    assert output_of("zsh", "-fc", zsh, cwd=archive).split() == ["download"]


def test_the_wheel_in_the_oldest_python(pgn, tmp_path):
    python = conda_environment(tmp_path / "conda", "python=3.10", "numpy", "pip") / "bin/python"
    output_of(python, "-m", "venv", "--system-site-packages", tmp_path / "env")
    python, hunch = tmp_path / "env/bin/python", tmp_path / "env/bin/hunch"
    output_of(python, "-m", "pip", "install", "--no-index", only("hunch-*.whl"))
    program = "import hunch; print(hunch.load().predict(elo=1500)['moves'][0]['san'])"
    assert alone(python, "-c", program) == "e4\n"
    with chess.engine.SimpleEngine.popen_uci(str(hunch)) as engine:
        assert engine.play(chess.Board(), chess.engine.Limit(time=0.01)).move
    review = ["review", pgn / "test.pgn", "--game", "1", "--no-engine", "--cache", "none", "--json"]
    assert len(json.loads(alone(hunch, *review))["games"]) == 1
    train = ["train", "--data", pgn / "train.pgn", "-o", tmp_path / "run", "--steps", "2", "--json"]
    assert json.loads(alone(hunch, *train))["finished"]


def test_the_round_trip_through_pytorch(archive, pgn, tmp_path):
    install = ["-m", "pip", "install", "--no-index", "--no-deps", "--target", tmp_path]
    output_of(sys.executable, *install, only("hunch-*.whl"))
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    example = [sys.executable, str(ROOT / "examples/round_trip.py")]
    scores = []
    for steps in ["0", "60"]:
        net = tmp_path / f"{steps}.pt"
        output_of(*example, "train", pgn / "train.pgn", net, "--steps", steps, env=environment)
        model = f"exec:{' '.join(example)} serve {net}"
        measure = [archive / "bin/hunch", "eval", "moves", pgn / "test.pgn", "--json"]
        scores.append(json.loads(output_of(*measure, "--model", model, env=environment))["all"])
    assert scores[1]["log_loss"] < scores[0]["log_loss"] - 0.5


def test_the_conda_package_predicts_and_trains(pgn, tmp_path):
    prefix = conda_environment(tmp_path / "env", "hunch")
    hunch = prefix / "bin/hunch"
    for ranks in ["1", "2"]:
        run = tmp_path / f"run-{ranks}"
        flags = ["--data", pgn / "train.pgn", "-o", run, "--steps", "3", "--ranks", ranks]
        alone(hunch, "train", "--preset", "hunch", *flags, "--set", "train.batch=32")
        assert len(json.loads(alone(hunch, "predict", "--model", run, "--json"))["moves"]) == 20
    compiler = conda_environment(tmp_path / "compiler", "gxx_linux-64=15")
    within = ["micromamba", "run", "--prefix", compiler, "env", "-u", "LDFLAGS"]
    check_examples(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", within=within)


def test_fetch_content_from_a_git_url(tmp_path):
    needs = re.findall(
        r"`([\w-]+)`",
        re.findall(r"^From source it needs.*", (ROOT / "docs/library.md").read_text(), re.M)[0],
    )
    prefix = conda_environment(tmp_path / "env", "cmake", "ninja", *needs)
    within = ["micromamba", "run", "--prefix", prefix]
    check_examples(
        tmp_path, f"-DHUNCH_GIT=file://{ROOT}", "-DCMAKE_BUILD_TYPE=Debug", within=within
    )


def test_hunch_exe_under_wine(archive, pgn, tmp_path):
    shutil.unpack_archive(only("hunch-*-windows-*.zip"), tmp_path)
    [exe] = tmp_path.glob("*/bin/hunch.exe")
    environment = {
        **os.environ,
        "WINEPREFIX": str(tmp_path / "wine"),
        "WINEDEBUG": "-all",
        "LC_ALL": "C.UTF-8",
    }

    def wine(*arguments):
        return json.loads(
            output_of("wine", exe, *arguments, "--json", env=environment, cwd=tmp_path)
        )

    native = json.loads(output_of(archive / "bin/hunch", "bench", "--seconds", "0", "--json"))
    assert wine("bench", "--seconds", "0")["signature"] == native["signature"]
    shutil.copy(pgn / "test.pgn", tmp_path / "Zoë's 棋.pgn")
    assert wine("data", "build", "Zoë's 棋.pgn", "-o", "данные")["games"] == 20
    assert wine("eval", "moves", "данные")["all"]["positions"] > 500
    tune = ["train", "--from", "human", "--data", "данные", "-o", "run"]
    assert wine(*tune, "--steps", "2")["finished"]
    assert wine(*tune, "--steps", "3")["steps"] == 3
    # It drives itself as an outside engine.
    assert len(wine("review", "Zoë's 棋.pgn", "--game", "1", "--engine", exe)["games"]) == 1

    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci(["wine", exe], env=environment, timeout=60) as engine:
        while not board.is_game_over(claim_draw=True):
            board.push(engine.play(board, chess.engine.Limit(time=0.01)).move)
    assert board.ply() > 3
