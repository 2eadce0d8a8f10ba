"""A network of your own as an outside model of `hunch eval`."""

import json
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hunch._library import Error, Text
from hunch.batches import Array, Encoder


def _waiting_requests(most: int) -> Iterator[list[dict[str, Any]]]:
    """All that has come on standard input, as soon as anything has."""
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read() -> None:
        # Through a file of its own, since Python cannot exit while a thread waits on sys.stdin.
        with open(sys.stdin.fileno(), "rb", closefd=False) as source:
            for line in source:
                lines.put(line)
        lines.put(b"")

    threading.Thread(target=read, daemon=True).start()
    while batch := lines.get():
        waiting = [batch]
        while waiting[-1] and len(waiting) < most:
            try:
                waiting.append(lines.get(timeout=0.001))
            except queue.Empty:
                break
        yield [json.loads(line) for line in waiting if line.strip()]
        if not waiting[-1]:
            return


def serve(
    logits_of: Callable[[dict[str, Array]], ArrayLike],
    encoder: Encoder | Text = "hunch",
    *,
    size: int = 256,
) -> None:
    """Answers the lines of standard input as `hunch predict --batch` does, up to `size` at a time.

    `logits_of` gets a batch's inputs, and gives a logit for each row of its one list of moves.
    """
    encoder = encoder if isinstance(encoder, Encoder) else Encoder(encoder)
    for requests in filter(None, _waiting_requests(size)):
        inputs, legal = encoder.encode_many(requests)
        logits = np.asarray(logits_of(inputs), np.float64).ravel()
        ends = np.cumsum([len(moves) for moves in legal])
        if len(logits) != ends[-1]:
            raise Error(f"the network gave {len(logits)} logits for {ends[-1]} moves")
        for moves, own in zip(legal, np.split(logits, ends[:-1]), strict=True):
            odds = np.exp(own - own.max())
            chances = zip(moves, (odds / odds.sum()).tolist(), strict=True)
            print(json.dumps({"moves": [{"uci": uci, "p": p} for uci, p in chances]}))
        sys.stdout.flush()
