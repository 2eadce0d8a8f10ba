"""A network that hunch-device-check has written out, trained as one would in plain PyTorch: eager
operations under autocast, fused attention, PyTorch's AdamW, and Muon a matrix at a time."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Node = dict[str, Any]
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def attention(node: Node, queries: Tensor, keys: Tensor, values: Tensor, *bias: Tensor) -> Tensor:
    q, k, v = (x.unflatten(2, (node["size"], -1)).transpose(1, 2) for x in (queries, keys, values))
    mask = bias[0].to(q.dtype) if bias else None
    return functional.scaled_dot_product_attention(
        q, k, v, mask, is_causal=node["causal"], scale=node["scalar"]
    ).transpose(1, 2)


def piece_attention(node: Node, *operands: Tensor) -> Tensor:
    *pieces, biases, seats, places, relations = operands
    seated = (x[seats.clamp(min=0)] for x in pieces)
    bias = functional.embedding(relations.clamp(min=0), biases).permute(0, 3, 1, 2)
    bias = bias.masked_fill(relations.unsqueeze(1) < 0, -1e4).contiguous()
    return attention(node, *seated, bias).flatten(0, 1).index_select(0, places)


def norm(node: Node, x: Tensor, gain: Tensor | None = None, bias: Tensor | None = None) -> Tensor:
    if node["norm"] == "layer":
        return functional.layer_norm(x.float(), x.shape[-1:], gain, bias, node["scalar"])
    result = functional.rms_norm(x.float(), x.shape[-1:], gain, node["scalar"])
    return result if bias is None else result + bias


def embed(_: Node, table: Tensor, slots: Tensor) -> Tensor:
    padded = functional.pad(table.flatten(0, -2), (0, 0, 1, 0))
    return functional.embedding_bag(slots.flatten(0, -2) + 1, padded, mode="sum", padding_idx=0)


def activate(node: Node, x: Tensor) -> Tensor:
    name = node["activation"]
    return x if name == "none" else getattr(functional, name)(x)


OPERATIONS: dict[str, Callable[..., Tensor]] = {
    "linear": lambda _, *operands: functional.linear(*operands),
    "matmul": lambda node, a, b: a @ (b.mT if node["transposed"] else b),
    "norm": norm,
    "attention": attention,
    "piece_attention": piece_attention,
    "activate": activate,
    "add": lambda _, a, b: a + b,
    "multiply": lambda _, a, b: a * b,
    "scale": lambda node, x: x * node["scalar"],
    "embed": embed,
    "gather": lambda _, x, rows: x.reshape(-1, x.shape[-1]).index_select(0, rows.flatten()),
    "mean": lambda _, x: x.mean(1),
    "reshape": lambda _, x: x,
    "concat": lambda node, *parts: torch.cat(parts, node["index"]),
    "slice": lambda node, x: x.narrow(node["index"], node["size"], node["shape"][node["index"]]),
    "detach": lambda _, x: x.detach(),
    "log_softmax": lambda _, x: x.log_softmax(-1),
    "sum": lambda node, x: x.flatten(node["index"]).sum(-1),
    "clamp": lambda node, x: x.clamp(-node["scalar"], node["scalar"]),
    "exp": lambda _, x: x.exp(),
    "log_beta": lambda _, x: (x.double().lgamma().sum(-1) - x.double().sum(-1).lgamma()).float(),
}


class Network(torch.nn.Module):
    def __init__(self, folder: Path, device: torch.device, precision: str) -> None:
        super().__init__()
        described = json.loads((folder / "network.json").read_text())
        self.nodes: list[Node] = described["nodes"][: described["loss"] + 1]
        self.last_use = {i: at for at, node in enumerate(self.nodes) for i in node["inputs"]}
        self.positions: int = described["positions"]
        self.device, self.dtype = device, DTYPES[precision]
        self.weights = torch.nn.ParameterDict()
        self.inputs: dict[int, Tensor] = {}
        with (folder / "numbers.bin").open("rb") as numbers:
            for number, node in enumerate(self.nodes):
                if node["op"] not in ("input", "indices", "parameter") or 0 in node["shape"]:
                    continue
                data = bytearray(numbers.read(4 * math.prod(node["shape"])))
                kind = torch.int32 if node["integer"] else torch.float32
                tensor = torch.frombuffer(data, dtype=kind).view(node["shape"])
                if node["op"] == "parameter":
                    self.weights[str(number)] = torch.nn.Parameter(tensor.to(device))
                else:
                    tensor = tensor.long() if node["integer"] else tensor
                    self.inputs[number] = tensor.pin_memory() if device.type == "cuda" else tensor

    def move_log_softmax(self, logits: Tensor, owners: Tensor) -> Tensor:
        x = logits.flatten().float()
        highest = x.new_full([self.positions], -math.inf)
        x = x - highest.scatter_reduce(0, owners, x.detach(), "amax")[owners]
        return x - x.new_zeros(self.positions).index_add(0, owners, x.exp()).log()[owners]

    def apply_node(self, node: Node, operands: list[Tensor]) -> Tensor:
        if node["op"] == "move_log_softmax":
            return self.move_log_softmax(*operands)
        if node["op"] == "dropout":
            return functional.dropout(operands[0], node["scalar"], self.training)
        if not node["precise"]:
            return OPERATIONS[node["op"]](node, *operands)
        with torch.autocast(self.device.type, enabled=False):
            exact = (x.float() if x.is_floating_point() else x for x in operands)
            return OPERATIONS[node["op"]](node, *exact)

    def forward(self) -> Tensor:
        """The mean loss of the one micro-batch."""
        values = {key: x.to(self.device, non_blocking=True) for key, x in self.inputs.items()}
        values |= {int(key): weight for key, weight in self.weights.items()}
        rounds = self.dtype != torch.float32
        with torch.autocast(self.device.type, self.dtype if rounds else None, rounds):
            for number, node in enumerate(self.nodes):
                if not node["inputs"]:
                    continue
                result = self.apply_node(node, [values[i] for i in node["inputs"]])
                values[number] = result.reshape(node["shape"])
                for done in {i for i in node["inputs"] if self.last_use[i] == number}:
                    del values[done]
        return values[len(self.nodes) - 1].sum() / self.positions


def newton_schulz(matrix: Tensor, steps: int, a: float, b: float, c: float) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.mT if tall else matrix) / (matrix.norm() + 1e-7)
    for _ in range(steps):
        gram = x @ x.mT
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if tall else x


def orthogonalize(matrix: Tensor, optimizer: str) -> Tensor:
    if optimizer == "muon":
        return newton_schulz(matrix, 5, 3.4445, -4.7750, 2.0315)
    if matrix.shape[0] < matrix.shape[1]:
        return orthogonalize(matrix.mT, optimizer).mT
    if matrix.shape[0] > matrix.shape[1]:
        matrix = functional.normalize(matrix, dim=1)
        matrix = matrix / newton_schulz(matrix, 12, 2, -1.5, 0.5).norm(dim=1, keepdim=True)
    return newton_schulz(matrix, 12, 2, -1.5, 0.5)


def seconds_for(task: Callable[[], object], device: torch.device, seconds: float) -> float:
    """Of one run, after one to warm up."""

    def wait() -> float:
        if device.type == "cuda":
            torch.cuda.synchronize(device)
        return time.perf_counter()

    task()
    began, runs = wait(), 0
    while time.perf_counter() - began < seconds:
        task()
        runs += 1
    return (wait() - began) / runs


def peak_flops(device: torch.device, precision: str) -> float:
    """Of one large matrix product."""
    size = 8192 if device.type == "cuda" else 1024
    matrix = torch.randn(size, size, device=device, dtype=DTYPES[precision])
    return 2 * size**3 / seconds_for(lambda: (matrix @ matrix)[0, 0].item(), device, 1)


def positions_per_second(network: Network, optimizer: str, batch: int) -> float:
    """Every micro-batch is the same one, ready in pinned memory, so loading costs it nothing."""
    rate = 1e-5
    matrices = {
        weight: torch.zeros_like(weight)
        for key, weight in network.weights.items()
        if optimizer != "adamw" and network.nodes[int(key)]["hidden_matrix"]
    }
    rest = [weight for weight in network.parameters() if weight not in matrices]
    adamw = torch.optim.AdamW(rest, rate, fused=True)
    rounded = torch.bfloat16 if network.dtype == torch.bfloat16 else torch.float32

    def step() -> None:
        network.zero_grad()
        for _ in range(batch // network.positions):
            loss = network()
            loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        adamw.step()
        with torch.no_grad():
            for weight, momentum in matrices.items():
                if weight.grad is not None:
                    direction = weight.grad.lerp(momentum.lerp_(weight.grad, 0.05), 0.95)
                    weight.sub_(orthogonalize(direction.to(rounded), optimizer), alpha=rate)
        loss.item()

    network.train()
    return batch / seconds_for(step, network.device, 2)
