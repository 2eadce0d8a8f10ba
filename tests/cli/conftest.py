import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import chess
import chess.pgn
import pytest

SKIPPED = 77
# Under the sanitizers, what trains or needs real data is left out.
LIGHT = "HUNCH_TEST_LIGHT" in os.environ
SANITIZERS = [f"{name}={value}" for name, value in os.environ.items() if "SAN_OPTIONS" in name]


class Hunch:
    path = os.environ.get("HUNCH_BINARY", str(Path(__file__).parents[2] / "build/bin/hunch"))

    def command(self, *arguments):
        words = list(map(str, arguments))
        if LIGHT and (words[:1] == ["train"] or "--data" in words or "--device" in words):
            pytest.skip("training takes too long under a sanitizer")
        # Most tests give it an empty environment.
        launcher = ["/usr/bin/env", *SANITIZERS] if SANITIZERS else []
        return [*launcher, self.path, *words]

    def run(self, *arguments, stdin=b"", status=0, env=None):
        done = subprocess.run(
            self.command(*arguments),
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd="/",
            env=env or {},
            timeout=500,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status=1, **options):
        done = self.run(*arguments, status=status, **options)
        assert done.stdout == ""
        return done.stderr


@pytest.fixture(scope="session")
def hunch():
    return Hunch()


def unavailable(reason):
    (pytest.fail if os.environ.get("HUNCH_TEST_NO_SKIPS") else pytest.skip)(reason)


def pytest_sessionfinish(session):
    """Has CTest list a file as skipped if any of its tests was."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.exitstatus == 0 and reporter.stats.get("skipped") and not LIGHT:
        session.exitstatus = SKIPPED


@pytest.fixture(scope="session")
def real_data():
    if LIGHT:
        pytest.skip("real data takes too long under a sanitizer")
    folder = os.environ.get("HUNCH_TEST_DATA", "")
    if not os.path.isdir(folder):
        unavailable("set HUNCH_TEST_DATA to the folder of real games to run this")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def stockfish():
    program = shutil.which("stockfish") or shutil.which("/usr/games/stockfish")
    if not program:
        unavailable("install Stockfish to run this")
    return ["--engine", program]


def script(name):
    return f"'{sys.executable}' '{Path(__file__).with_name(name)}'"


@pytest.fixture
def fake_engine(tmp_path):
    program = tmp_path / "fake engine"
    program.write_text(f"#!/bin/sh\nexec {script('fake_engine.py')}\n")
    program.chmod(0o755)
    return program


@pytest.fixture
def outside_model():
    return lambda moves: f"exec:{script('fake_model.py')} {moves}"


@pytest.fixture(scope="session")
def games():
    """Random games, with clocks, between players who like to capture."""
    rng = random.Random(1)
    made = []
    for number in range(150):
        game = node = chess.pgn.Game()
        game.headers.update(
            White="Zoë" if number % 3 == 0 else "Sam",
            WhiteElo=str(1000 + 5 * number),
            BlackElo="1500",
            TimeControl="60+0" if number % 5 == 0 else "180+0",
            Result=rng.choice(["1-0", "0-1", "1/2-1/2"]),
        )
        board = chess.Board()
        clocks = [60 if number % 5 == 0 else 180] * 2
        while board.ply() < 50 and not board.is_game_over():
            captures = list(board.generate_legal_captures())
            moves = captures if captures and rng.random() < 0.7 else list(board.legal_moves)
            node = node.add_variation(rng.choice(moves))
            if board.ply() >= 2:
                clocks[board.turn] = max(0, clocks[board.turn] - rng.randrange(14))
            node.set_clock(clocks[board.turn])
            board.push(node.move)
        made.append(game)
    return made


@pytest.fixture(scope="session")
def pgn(games, tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "games.pgn"
    path.write_text("".join(f"{game}\n\n" for game in games), encoding="utf-8")
    return path
