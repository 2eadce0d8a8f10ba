"""`cmake --install`, the examples against what it installs, and completion in bash."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a prefix")
    build = os.environ.get("HUNCH_BUILD", ROOT / "build/full")
    output_of("cmake", "--install", build, "--prefix", folder)
    return folder


def test_the_examples_build_and_run(prefix, tmp_path):
    flags = [f"-DCMAKE_{language}_FLAGS=-Wall -Wpedantic -Werror" for language in ["C", "CXX"]]
    configure = ["cmake", "-S", ROOT / "examples", "-B", tmp_path, "-G", "Ninja", *flags]
    output_of(*configure, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    assert output_of(tmp_path / "predict", "e4 e5 Nf3", "1300", env={}).startswith("Nc6 ")
    assert re.search(r" (1-0|0-1|1/2-1/2)$", output_of(tmp_path / "self_play", env={}))
    refused = subprocess.run([tmp_path / "predict", "e5"], capture_output=True, text=True)
    assert (refused.returncode, "e5" in refused.stderr) == (1, True)


def test_the_library_exports_its_header_and_no_more(prefix):
    symbols = output_of(
        os.environ.get("NM", "nm"), "-D", "--defined-only", prefix / "lib/libhunch.so"
    )
    declared = re.findall(
        r"^HUNCH_API .*?(\w+)\(", (prefix / "include/hunch/hunch.h").read_text(), re.M
    )
    assert sorted(line.split()[-1] for line in symbols.splitlines()) == sorted(declared)


def test_presets_are_found_by_name(prefix):
    assert "parameters" in output_of(
        prefix / "bin/hunch", "model", "info", "--preset", "athena", cwd="/", env={}
    )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pre", ["predict"]),
        ("data d", ["download"]),
        ("predict --elo 900 --opp", ["--opponent-elo", "--opponent-clock"]),
        ("train --preset chessb", ["chessbook-finetune", "chessbook-mini", "chessbook"]),
        ("eval moves --model ''", ["human", "strong"]),
        ("completions ''", ["bash", "zsh", "fish"]),
        ("review ''", []),
    ],
)
def test_bash_completes(prefix, typed, offered):
    script = f"""source share/bash-completion/completions/hunch
        COMP_WORDS=(hunch {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _hunch bin/hunch; echo "${{COMPREPLY[@]}}" """
    assert sorted(output_of("bash", "-c", script, cwd=prefix).split()) == sorted(offered)
