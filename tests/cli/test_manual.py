"""Runs the commands of the README and of each page, in order, with small inputs and budgets."""

import gzip
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from bots import until
from runs import TINY
from serving import exporting
from stand_in import TOKEN, StandIn

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PUZZLES = "".join(
    f"{file},6k1/5ppp/8/8/8/8/1r6/R3K3 b Q - 0 1,b2{file}2 a1a8,{700 + 50 * number}\n"
    for number, file in enumerate("cdfgh")
)

# These build, install, need a cluster, or take hours. Only what they name is checked.
NOT_RUN = r"(\w+=\S+ )?\./run|tar|pip|conda|sbatch|build/cuda|python3|tools/|export"

SMALLER = {
    r"--minutes \d+": "--steps 2",
    r"(--steps |keep_every=|step-)(\d+)\d{4}\b": r"\1\2",
    r"--positions \d+": "--positions 30",
    r"--depth \d+|--movetime [\d.]+": "--depth 1",
    r"--(whole-|)games \d+": r"--\1games 2",
    r"(data download .*)--games 2": r"\1--games 40",
    r"-np \d+": "-np 2 --oversubscribe",
    r"\{01\.\.12\}": "{01..02}",
    r"I/1000": "1/10",
    r" --watch \d+": "",
    r"hunch train (?!.*--(steps|branch))": "hunch train --steps 2 ",
    r"hunch train (?!.*--branch)": r"\g<0>--set train.batch=16 train.validation_positions=16 ",
    r"hunch eval match (?!.*--games)": "hunch eval match --games 2 ",
    r"hunch (eval match|eval strength|model calibrate|review) ": r"\g<0>--nodes 100 ",
    r"hunch model calibrate ": r"\g<0>--positions 200 ",
    r"hunch eval moves ": r"\g<0>--positions 50 ",
    r"hunch sweep ": r"\g<0>--report-only ",
    r"hunch reproduce ": r"\g<0>--dry-run ",
    r"hunch eval games (\S+) .*": r"hunch eval games \1 --games 2",
    r"hunch review ": r"\g<0>--lichess-url $HUNCH_LICHESS_URL ",
    r"hunch review (?!.*--(game|max-games) )": r"\g<0>--max-games 2 ",
}


def commands_of(page):
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.S | re.M))
    lines = [re.sub(r"\s+# .*", "", line) for line in blocks.replace("\\\n", "").splitlines()]
    return [line for line in lines if line]


@pytest.fixture(scope="module")
def provide(hunch, pgn, stockfish, real_data, tmp_path_factory):
    """Puts into a folder what a command reads and no earlier one has made."""
    made = tmp_path_factory.mktemp("inputs")
    (made / "games").write_text(pgn.read_text().replace('"Sam"', '"NAME"'))
    (made / "packed").write_bytes(gzip.compress(pgn.read_bytes()))
    (made / "puzzles").write_text(PUZZLES)
    hunch.run("data", "build", pgn, "-o", made / "dataset")
    hunch.run(
        "data", "label", pgn, "--positions", 30, "--depth", 1, "-o", made / "labels", *stockfish
    )
    hunch.run("train", "--data", pgn, "-o", made / "run", "--steps", 2, *TINY)
    inputs = {
        made / "games": "games.pgn other.pgn games/ GAMES TEST",
        made / "packed": "month.pgn.zst games.pgn.zst",
        made / "puzzles": "puzzles.csv",
        made / "dataset": "data/month",
        made / "labels": "labels data/labels data/test-labels",
        made / "run": "runs/mine runs/one runs/two",
        real_data / "peers/maia3-shaped/mean.pt": "maia3-5m.pt",
    }
    sources = {name: source for source, names in inputs.items() for name in names.split()}

    def put(line, folder):
        for word in re.sub(r"(-o|--pgn) \S+", "", line).split():
            if word == "maia-1*.pb.gz":
                for net in sorted(real_data.glob("peers/maia1/*.pb.gz"))[:2]:
                    shutil.copy(net, folder)
            if word in sources and not (folder / word).exists():
                target = folder / word / "a.pgn" if word.endswith("/") else folder / word
                target.parent.mkdir(exist_ok=True)
                (shutil.copytree if sources[word].is_dir() else shutil.copy)(sources[word], target)

    return put


@pytest.fixture
def lichess(pgn, games):
    months = ["2016-05", "2025-01", "2025-02", "2026-07"]
    paths = [f"/standard/lichess_db_standard_rated_{month}.pgn.zst" for month in months]
    answers = dict.fromkeys(paths, (200, "\n\n".join(map(str, games[100:]))))
    answers |= dict.fromkeys(
        ["/api/games/user/NAME", "/game/export/abcd1234"], (200, str(games[1]))
    )
    with exporting(answers) as (url, _):
        yield url


def check_names(line):
    for task in re.findall(r"\./run ([\w-]+)", line):
        assert f"\n  {task} " in subprocess.check_output([ROOT / "run", "help"], text=True)
    for path in re.findall(r"\b(?:tools|examples)/[\w./-]+", line):
        assert (ROOT / path).exists()


def check_the_bot_starts(line, shell):
    server = StandIn()
    with subprocess.Popen(f"exec {line} --url {server.url}", **shell) as bot:
        until(lambda: server.event_streams > 0 or bot.poll() is not None)
        bot.terminate()
    server.close()
    assert bot.returncode == 0


@pytest.mark.parametrize("page", [*filter(commands_of, PAGES)], ids=lambda page: page.stem)
def test_commands(hunch, provide, lichess, tmp_path, page):
    (tmp_path / "bin").mkdir()
    extended = "HUNCH_EXTENSION=" in page.read_text()
    (tmp_path / "bin/hunch").symlink_to(
        os.environ["HUNCH_EXAMPLE_BINARY"] if extended else hunch.path
    )
    for name in ["examples", "sweeps"]:
        (tmp_path / name).symlink_to(ROOT / name)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    environment = {
        "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "LICHESS_TOKEN": TOKEN,
        **dict.fromkeys(["HUNCH_DATABASE_URL", "HUNCH_LICHESS_URL"], lichess),
        **dict.fromkeys(["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"], "1"),
    }
    shell = {"shell": True, "executable": "bash", "cwd": tmp_path, "env": environment}
    shell |= {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    servers = []
    try:
        for line in commands_of(page):
            check_names(line)
            if re.match(NOT_RUN, line):
                continue
            provide(line, tmp_path)
            for pattern, smaller in {**SMALLER, "8064": port, "^curl": "curl --fail"}.items():
                line = re.sub(pattern, smaller, line)
            if line.startswith("hunch lichess"):
                check_the_bot_starts(line, shell)
            elif line.startswith("hunch serve"):
                servers.append(subprocess.Popen(f"exec {line}", **shell))
                assert port.encode() in servers[-1].stdout.readline()
            else:
                subprocess.run(line, check=True, timeout=300, **shell)
    finally:
        for server in servers:
            server.kill()
            server.communicate()


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("models/*.md"))],
    ids=lambda page: page.stem,
)
def test_links(page):
    text = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]*)#?([^)"]*)', text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", title).replace(" ", "-").lower() for title in titles
            ]
