"""Hunch's encoders and loader, as NumPy arrays, for a network of your own."""

import ctypes
import itertools
import json
import numbers
import os
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hunch import _library
from hunch._library import UNKNOWN, Error, Handle, Text, call, list_to_c, take_text, to_c
from hunch.types import Context

if TYPE_CHECKING:
    from typing_extensions import Unpack

Array = NDArray[np.int32] | NDArray[np.float32]


def _take_arrays(tensors: Any) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for item in tensors.contents.items[: tensors.contents.count]:
        shape = item.shape[: item.rank]
        array: Array = np.empty(shape, np.int32) if item.is_integer else np.empty(shape, np.float32)
        ctypes.memmove(array.ctypes.data, item.data, array.nbytes)
        arrays[item.name.decode()] = array
    _library.library.hunch_tensors_free(tensors)
    return arrays


def _context_to_c(context: Mapping[str, Any]) -> _library.Context:
    plain = _library.Context(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN)
    for key, value in context.items():
        if key not in Context.__annotations__:
            raise Error(f"unknown key '{key}'; there are {', '.join(Context.__annotations__)}")
        if value is None:
            continue
        if key in ["time_control", "result"]:
            setattr(plain, key, to_c(str(value)))
        elif not isinstance(value, numbers.Real) or not 0 <= float(value) < 2**31:
            raise Error(f"{key} cannot be {value!r}")
        elif key.endswith("clock"):
            setattr(plain, key, float(value))
        elif float(value).is_integer():
            setattr(plain, key, int(float(value)))
        else:
            raise Error(f"{key} must be a whole number, not {value}")
    return plain


def _encode_many(
    encoder: Handle | int, requests: Sequence[Mapping[str, Any]]
) -> tuple[dict[str, Array], list[list[str]]]:
    games, contexts = [], []
    for request in requests:
        context = dict(request)
        games.append(Handle("game", call("game_new", to_c(context.pop("fen", None)))))
        moves = context.pop("moves", ())
        text = moves if isinstance(moves, str) else " ".join(map(str, moves))
        call("game_play", games[-1], to_c(text))
        contexts.append(_context_to_c(context))
    count = len(games)
    addresses = (ctypes.c_void_p * count)(*(game._as_parameter_ for game in games))
    tensors = call("encode_many", encoder, addresses, (_library.Context * count)(*contexts), count)
    return _take_arrays(tensors), [
        take_text(call("game_legal_moves", game)).split() for game in games
    ]


def encode_with(
    encoder: Handle | int, fen: str | None, moves: str | Sequence[str], context: Context
) -> tuple[dict[str, Array], list[str]]:
    inputs, (legal,) = _encode_many(encoder, [{"fen": fen, "moves": moves, **context}])
    return inputs, legal


class Encoder:
    """A preset's way of showing a position. `settings` change the preset as `--set` does, as in
    {"data.filter.min_elo": 2000}."""

    def __init__(
        self, preset: Text = "hunch", settings: Mapping[str, object] | None = None
    ) -> None:
        lines = [f"{key}={json.dumps(value)}" for key, value in (settings or {}).items()]
        self._handle = Handle("encoder", call("encoder_new", to_c(preset), *list_to_c(lines)))

    def encode(
        self, fen: str | None = None, moves: str | Sequence[str] = (), **context: "Unpack[Context]"
    ) -> tuple[dict[str, Array], list[str]]:
        """A batch of one position, and its legal moves in the order of their rows."""
        return encode_with(self._handle, fen, moves, context)

    def encode_many(
        self, requests: Sequence[Mapping[str, Any]]
    ) -> tuple[dict[str, Array], list[list[str]]]:
        """One batch, and each position's legal moves. A request has the arguments of encode()."""
        return _encode_many(self._handle, requests)


class Batches:
    """The trainer's shuffled examples from datasets or PGN files: inputs and targets by name.

    A batch depends only on its number and the seed. len() is one pass over the data, and higher
    numbers go on into further passes. Iterating gives one pass, which `threads` make ahead of time;
    the next iteration gives the next pass.
    """

    def __init__(
        self,
        data: Text | Sequence[Text],
        encoder: Encoder | Text = "hunch",
        *,
        size: int = 256,
        validation: bool = False,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        if size < 1 or threads < 1 or seed < 0:
            raise Error("size and threads must be 1 or more, and seed 0 or more")
        self.encoder = encoder if isinstance(encoder, Encoder) else Encoder(encoder)
        self._size, self._threads, self._passes = size, threads, itertools.count()
        paths = list_to_c([data] if isinstance(data, str | os.PathLike) else data)
        address = call("loader_new", self.encoder._handle, *paths, validation, seed)
        self._handle = Handle("loader", address, self.encoder)
        self.positions: int = call("loader_positions", self._handle)

    def __len__(self) -> int:
        return -(-self.positions // self._size)

    def __getitem__(self, number: int) -> dict[str, Array]:
        if number < 0:
            raise IndexError("the batches have no end to count from")
        return _take_arrays(call("loader_batch", self._handle, number * self._size, self._size))

    def __iter__(self) -> Iterator[dict[str, Array]]:
        first = next(self._passes) * len(self)
        with ThreadPoolExecutor(self._threads) as pool:
            ahead: deque[Future[dict[str, Array]]] = deque()
            for number in range(first, first + len(self)):
                ahead.append(pool.submit(self.__getitem__, number))
                if len(ahead) > 2 * self._threads:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
