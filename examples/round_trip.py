"""An idea tried in PyTorch on Hunch's loader, and then measured by Hunch.

python round_trip.py train DATASET net.pt [--steps N]
hunch eval moves games.pgn --model human --model "exec:python round_trip.py serve net.pt"
"""

import sys
from collections.abc import Mapping
from typing import Any

import torch

import hunch

# A move's logit comes from the sum of its features. An index of -1 is an empty slot.
features = torch.nn.EmbeddingBag(1 + 4096, 64, mode="sum", padding_idx=0)
net = torch.nn.Sequential(features, torch.nn.LayerNorm(64), torch.nn.GELU(), torch.nn.Linear(64, 1))


def logits_of(batch: Mapping[str, Any]) -> torch.Tensor:
    return net(torch.from_numpy(batch["move_features"]) + 1)[:, 0]


if sys.argv[1] == "serve":
    net.load_state_dict(torch.load(sys.argv[2]))
    hunch.serve(torch.no_grad()(logits_of))
else:
    batches, optimizer = hunch.Batches(sys.argv[2]), torch.optim.AdamW(net.parameters(), lr=0.01)
    for step in range(int(sys.argv[-1]) if "--steps" in sys.argv else 500):
        batch = batches[step]
        logits, owners = logits_of(batch), torch.from_numpy(batch["move_owner"])
        totals = torch.zeros(len(batch["played"])).index_add(0, owners, logits.exp())
        optimizer.zero_grad()
        (totals.log() - logits[batch["played"]]).mean().backward()
        optimizer.step()
    torch.save(net.state_dict(), sys.argv[3])
