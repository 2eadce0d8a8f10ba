"""What a machine without conda gets: `pip install` from a git URL, and the GPU kit, both by the
system's compiler and against PyPI's PyTorch for CUDA. `./run test-pip` makes the kit first."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# None of the checkout's tools.
PLAIN = {
    name: value
    for name, value in os.environ.items()
    if name in ("HOME", "PATH") or name.startswith(("PIP_", "SSL_", "NODE_"))
}
OPERA = """[WhiteElo "2200"] [BlackElo "1500"] 1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3
5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 1-0"""


def run(*command, **more):
    return subprocess.run(command, capture_output=True, text=True, cwd="/", env=PLAIN | more)


def output_of(*command, **more):
    done = run(*command, **more)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """The programs of a virtual environment with PyTorch. HUNCH_TEST_VENV may name one."""
    if given := os.environ.get("HUNCH_TEST_VENV"):
        yield Path(given) / "bin"
        return
    folder = tmp_path_factory.mktemp("box")
    output_of(sys.executable, "-m", "venv", folder)
    output_of(folder / "bin/pip", "install", "torch==2.11.0", "numpy", "scikit-build-core")
    yield folder / "bin"
    shutil.rmtree(folder)


def test_the_kit_builds_checks_and_times_without_a_network(box, tmp_path):
    kit = ROOT / "dist/hunch-gpu-kit.tar.gz"
    assert kit.stat().st_size < 30e6
    output_of("tar", "-xf", kit, "-C", tmp_path)
    check = ["unshare", "-rn", box / "python", tmp_path / "hunch-gpu-kit/check.py"]
    assert "finds no GPU" in run(*check, CUDA_VISIBLE_DEVICES="").stderr
    lines = output_of(*check, "--device", "cpu").splitlines()
    print("\n".join(lines))
    assert sum(line.startswith("ok ") for line in lines) == 13
    assert sum("x  ok: " in line for line in lines) == 6


def test_pip_installs_from_a_git_url(box, tmp_path):
    install = [box / "pip", "install", "--no-build-isolation", f"git+file://{ROOT}"]
    output_of(*install, CMAKE_PREFIX_PATH=str(ROOT / ".pixi/envs/default"))
    program = "import hunch; print(hunch.load().predict(elo=1500)['moves'][0]['san'])"
    assert output_of(box / "python", "-c", program) == "e4\n"
    games = tmp_path / "opera.pgn"
    games.write_text(OPERA)
    review = output_of(box / "hunch", "review", games, "--no-engine", "--cache", "none", "--json")
    assert len(json.loads(review)["games"][0]["moves"]) == 22
    train = [box / "hunch", "train", "--data", games, "--steps", "2", "--set", "data.validation=0"]
    for device in ["cpu", "libtorch"]:
        summary = output_of(*train, "-o", tmp_path / device, "--device", device, "--json")
        assert json.loads(summary)["finished"]
    refusal = run(*train, "-o", tmp_path / "cuda", "--device", "cuda", CUDA_VISIBLE_DEVICES="")
    assert "CUDA finds no GPU" in refusal.stderr
