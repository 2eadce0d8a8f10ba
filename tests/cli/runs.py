"""Small training runs, and what they leave behind."""

import json
import subprocess
import time

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

TINY = ["--set", "model.width=16", "model.depth=1", "model.heads=2", "model.policy_width=16"]
TINY += ["train.batch=16", "train.micro_batch=8"]
TINY += ["train.log_steps=5", "train.validation_positions=64", "data.validation=0.1"]


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def curve(folder, key="loss"):
    return [line[key] for line in metrics(folder)]


def weight_gap(one, other):
    a, b = (load_file(folder / "model.safetensors") for folder in [one, other])
    return np.sqrt(np.mean(np.concatenate([(a[name] - b[name]).ravel() for name in a]) ** 2))


def weights(folder):
    with safe_open(folder / "model.safetensors", "numpy") as file:
        return {name: file.get_tensor(name).tobytes() for name in file.keys()}


def stop_after(command, folder, lines, stop):
    """Sends a signal once the log has this many lines."""
    log = folder / "metrics.jsonl"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (
            log.exists() and log.read_text().count("\n") >= lines
        ):
            time.sleep(0.002)
        process.send_signal(stop)
        errors = process.communicate()[1]
    return process.returncode, errors
