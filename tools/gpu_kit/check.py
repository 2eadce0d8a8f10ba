"""Builds Hunch against this Python's PyTorch, checks its GPU code against the CPU, and times it.
It needs a C++ compiler and CMake, and no network."""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import plain_pytorch
import torch

KIT = Path(__file__).resolve().parent
BUILD = KIT / "build"
GAMES, LABELS = KIT / "data/games.pgn", KIT / "data/labels.jsonl"
# Each preset's data, and its batch and micro-batch on a GPU.
PRESETS = {
    "chess-gpt-30m": (GAMES, 256, 256),
    "scaling-large": (LABELS, 256, 256),
    "recurrent": (LABELS, 512, 512),
    "athena": (LABELS, 256, 128),
    "chessbook": (GAMES, 8192, 256),
    "hunch": (GAMES, 2048, 2048),
}


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def report(passed: bool, text: str) -> bool:
    print(f"{'ok' if passed else 'FAILED':<6} {text}", flush=True)
    return passed


def build() -> None:
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_PREFIX_PATH": KIT / "libraries",
        "CMAKE_DISABLE_FIND_PACKAGE_fmt": "ON",
        "HUNCH_HEADERS": KIT / "libraries/include",
        "HUNCH_PYTHON": sys.executable,
        "HUNCH_THIS_CPU": "ON",
        "HUNCH_TRAIN": "ON",
    }
    flags = [f"-D{key}={value}" for key, value in settings.items()]
    flags += ["-GNinja"] if shutil.which("ninja") and not (BUILD / "Makefile").exists() else []
    output_of("cmake", "-S", KIT / "source", "-B", BUILD, *flags)
    # A compiler takes up to 2 GB.
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    jobs = max(1, min(len(os.sched_getaffinity(0)), memory >> 31))
    targets = ["hunch", "hunch-train", "hunch-device-check"]
    output_of("cmake", "--build", BUILD, "--parallel", jobs, "--target", *targets)


def hunch(*arguments: object) -> Any:
    return json.loads(output_of(BUILD / "hunch", *arguments, "--json"))


def check_training(device: str, scratch: Path) -> bool:
    """Whole runs of the command, by their held-out losses."""

    def loss_after(folder: str, on: str, precision: str) -> float:
        settings = [f"train.precision={precision}", "train.keep_every=10", "train.validations=1"]
        settings += ["train.batch=32", "train.micro_batch=16", "train.validation_positions=512"]
        settings += ["model.depth=2", "data.validation=0.2"]
        flags = ["--data", GAMES, "-o", scratch / folder, "--steps", 20, "--device", on]
        return float(hunch("train", *flags, "--set", *settings)["validation"]["loss"])

    def compare(title: str, actual: float, expected: float, limit: float) -> bool:
        return report(abs(actual - expected) < limit, f"{title}: {actual:.4f} and {expected:.4f}")

    def measured(*flags: str) -> float:
        command = ["eval", "moves", GAMES, "--positions", 2000, "--precision", "fp32", *flags]
        return float(hunch(*command)["all"]["log_loss"])

    on_cpu, exact = loss_after("cpu", "cpu", "fp32"), loss_after("exact", device, "fp32")
    passed = [compare("a run in fp32, and the CPU's own", exact, on_cpu, 0.005)]
    rounded = loss_after("rounded", device, "bf16" if device == "libtorch" else "auto")
    passed.append(compare("a run in 16 bits, and the one in fp32", rounded, exact, 0.03))
    run = shutil.copytree(scratch / "exact", scratch / "resumed")
    shutil.copy(run / "checkpoints/step-10.safetensors", run / "checkpoint.safetensors")
    (run / "model.safetensors").unlink()
    resumed = loss_after("resumed", device, "fp32")
    passed.append(compare("a run resumed half-way, and the whole one", resumed, exact, 0.005))
    on_device = measured("--device", device)
    passed.append(compare("a measurement, and the CPU's own", on_device, measured(), 0.001))
    return all(passed)


def race(preset: str, device: torch.device, scratch: Path, micro_batch: int) -> dict[str, Any]:
    data, batch, _ = PRESETS[preset]
    settings = [f"data.paths={json.dumps([str(data)])}", "data.validation=0", "data.split='hash'"]
    if device.type == "cpu":
        batch = micro_batch
        settings += ["train.device='libtorch'", "model.depth=1", "train.optimizer='adamw'"]
    else:
        settings += [f"train.device='{device}'"]
    settings += [f"train.batch={batch}", f"train.micro_batch={micro_batch}"]
    own = json.loads(output_of(BUILD / "hunch-device-check", "speed", preset, scratch, *settings))
    network = plain_pytorch.Network(scratch, device, own["precision"]).eval()
    with torch.no_grad():
        plain_loss = network().item()
    plain = plain_pytorch.positions_per_second(network, own["optimizer"], batch)
    return {**own, "micro_batch": micro_batch, "plain": plain, "plain_loss": plain_loss}


def race_within_memory(preset: str, device: torch.device) -> dict[str, Any]:
    micro_batch = PRESETS[preset][2] if device.type == "cuda" else 8
    while True:
        try:
            with tempfile.TemporaryDirectory() as scratch:
                return race(preset, device, Path(scratch), micro_batch)
        except (subprocess.CalledProcessError, torch.OutOfMemoryError) as error:
            if micro_batch == 1 or "out of memory" not in f"{error} {getattr(error, 'stderr', '')}":
                raise
        finally:
            torch.cuda.empty_cache()
        micro_batch //= 2


def check_speed(device: torch.device) -> bool:
    if device.type == "cpu":
        torch.set_num_threads(1)
        print("\nOn a CPU this has one thread, one block of each preset, and AdamW.")
    print(
        f"\n{'Preset':<14}{'Parameters':>12}{'Micro-batch':>13}{'Positions/s':>13}{'Of peak':>9}"
        f"{'Loading':>9}{'PyTorch':>10}{'Ratio':>7}  The same loss"
    )
    passed = []
    peaks: dict[str, float] = {}
    for preset in PRESETS:
        row = race_within_memory(preset, device)
        precision, rate = row["precision"], row["positions_per_second"]
        if precision not in peaks:
            peaks[precision] = plain_pytorch.peak_flops(device, precision)
        torch.cuda.empty_cache()
        share = rate * row["flops_per_position"] / peaks[precision]
        limit = 1e-4 if precision == "fp32" else 0.02
        passed.append(math.isclose(row["loss"], row["plain_loss"], rel_tol=limit))
        print(
            f"{preset:<14}{row['parameters']:>12,}{row['micro_batch']:>13}{rate:>13,.0f}"
            f"{share:>9.0%}{row['waiting_for_examples']:>9.0%}"
            f"{row['plain']:>10,.0f}{rate / row['plain']:>6.2f}x  "
            f"{'ok' if passed[-1] else 'FAILED'}: {row['loss']:.4f} and {row['plain_loss']:.4f}",
            flush=True,
        )
    for precision, peak in peaks.items():
        print(
            f"The peak is {peak / 1e12:.3g} TFLOP/s: PyTorch's on a large product in {precision}."
        )
    return all(passed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=torch.device, default="cuda", help="cuda, cuda:N or cpu")
    device = parser.parse_args().device
    if device.type != "cpu" and not torch.cuda.is_available():
        sys.exit(f"PyTorch {torch.__version__} finds no GPU; --device cpu runs without one")
    if not shutil.which("cmake"):
        sys.exit("this needs CMake 3.25 or later")
    began = time.perf_counter()
    name = "the CPU" if device.type == "cpu" else torch.cuda.get_device_name(device)
    print(f"PyTorch {torch.__version__} on {name}. Building in {BUILD}", flush=True)
    build()
    print(f"Built after {time.perf_counter() - began:.0f} s\n", flush=True)

    own_name = "libtorch" if device.type == "cpu" else str(device)
    arithmetic = subprocess.run([BUILD / "hunch-device-check", "arithmetic", own_name])
    with tempfile.TemporaryDirectory() as scratch:
        passed = [arithmetic.returncode == 0, check_training(own_name, Path(scratch))]
    passed.append(check_speed(device))
    verdict = "Everything passed" if all(passed) else "Something FAILED"
    print(f"\n{verdict}, in {time.perf_counter() - began:.0f} s. The program is {BUILD / 'hunch'}")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        lines = f"{failure.stdout}{failure.stderr}".splitlines()
        errors = [line for line in lines if " error: " in line]
        sys.exit("\n".join([*(errors or lines)[-40:], f"FAILED: {' '.join(failure.cmd)}"]))
