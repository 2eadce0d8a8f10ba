"""`./run` on systems that this is not, with stand-ins for their programs."""

import shutil
import subprocess
from pathlib import Path

import pytest
import tomllib

ROOT = Path(__file__).parents[2]
# What every system has. GNU's nproc and realpath are not among them.
EVERYWHERE = "bash cat cmp cp dirname find grep head ln mkdir sed".split()
ANSWERING = {"sysctl": "echo 0", "getconf": "echo glibc 2.36", "xcode-select": "true"}


def run_on(system, task, folder, **programs):
    """In a checkout whose page is built, with a pixi that only prints its arguments."""
    name, machine = system.split()
    programs = ANSWERING | {"pixi": 'echo "$@"', "stockfish": "true"} | programs
    programs["uname"] = f"case $1 in -s) echo {name};; -m) echo {machine};; *) echo {system};; esac"
    tools = folder / "tools"
    tools.mkdir()
    for program in EVERYWHERE:
        (tools / program).symlink_to(shutil.which(program))
    for program, script in programs.items():
        (tools / program).write_text(f"#!/bin/sh\n{script}\n")
        (tools / program).chmod(0o755)
    for file in ["run", "pixi.toml"]:
        shutil.copy(ROOT / file, folder)
    for file in "src public index.html vite.config.ts package-lock.json dist/app.js".split():
        (folder / "web" / file).parent.mkdir(exist_ok=True)
        (folder / "web" / file).touch()
    (folder / "web/node_modules").mkdir()
    command = [folder / "run", task]
    return subprocess.run(command, env={"PATH": tools}, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("system", "platform"), [("Darwin arm64", "osx-arm64"), ("Linux aarch64", "linux-aarch64")]
)
def test_arm_builds_the_player_for_its_own_platform_alone(system, platform, tmp_path):
    done = run_on(system, "build", tmp_path, sysctl="echo 8")
    assert done.returncode == 0, done.stderr
    assert "cmake --build --preset player --parallel 8 --target hunch" in done.stderr
    manifest = tomllib.loads((tmp_path / ".pixi/pixi.toml").read_text())
    assert manifest["feature"]["host"]["platforms"] == [platform]
    assert platform in manifest["workspace"]["platforms"] and platform in manifest["target"]


@pytest.mark.parametrize(
    ("system", "task", "programs", "advice"),
    [
        ("MINGW64_NT-10.0 x86_64", "play", {}, "WSL"),
        ("Darwin x86_64", "play", {}, "pip install"),
        ("Darwin x86_64", "play", {"sysctl": "echo 1"}, "arch -arm64 ./run play"),
        ("Darwin arm64", "play", {"xcode-select": "false"}, "xcode-select --install"),
        ("Darwin arm64", "test", {}, "needs x86-64 Linux"),
        ("Linux x86_64", "play", {"getconf": "false"}, "glibc 2.28"),
        ("Linux x86_64", "play", {"getconf": "echo glibc 2.17"}, "glibc 2.28"),
        ("FreeBSD amd64", "play", {}, "pip install"),
    ],
)
def test_a_system_that_cannot_work_is_told_before_anything_is_installed(
    system, task, programs, advice, tmp_path
):
    done = run_on(system, task, tmp_path, **programs)
    assert done.returncode == 1 and advice in done.stderr
    assert not (tmp_path / ".pixi").exists()
