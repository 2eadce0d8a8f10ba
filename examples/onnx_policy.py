"""python onnx_policy.py MODEL.onnx FEN [ELO]: each legal move's probability, from ONNX Runtime.

`hunch model export -o MODEL.onnx` writes the file. The inputs are features that take the rules of
chess to work out, so `hunch model encode` makes them."""

import json
import subprocess
import sys

import numpy
import onnxruntime


def probabilities(model: str, fen: str, elo: str = "1500") -> dict[str, float]:
    encode = ["hunch", "model", "encode", "--fen", fen, "--elo", elo]
    position = json.loads(subprocess.check_output(encode))
    inputs = {
        name: numpy.array(tensor["data"], tensor["dtype"]).reshape(tensor["shape"])
        for name, tensor in position["inputs"].items()
    }
    (policy,) = onnxruntime.InferenceSession(model).run(["policy"], inputs)
    return dict(zip(position["moves"], numpy.exp(policy[:, 0]).tolist(), strict=True))


if __name__ == "__main__":
    print(json.dumps(probabilities(*sys.argv[1:])))
