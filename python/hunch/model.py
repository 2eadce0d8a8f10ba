"""Predicting, playing and reviewing."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

from hunch._library import Error, Handle, Text, call, take_text, to_c
from hunch.batches import Array, encode_with
from hunch.types import Asking, Choice, Context, Prediction, Request

if TYPE_CHECKING:
    from typing_extensions import Unpack

Precision = Literal["fp32", "bf16", "int8"]
_MOST_IN_ONE_CALL = 512


def _plain(value: Any) -> object:
    """NumPy's numbers, and the moves of python-chess, as JSON takes them."""
    for method in ["tolist", "uci"]:
        if hasattr(value, method):
            return getattr(value, method)()
    raise Error(f"cannot use a {type(value).__name__} in a request")


class Model:
    """Any number of threads may share one. Bad input raises hunch.Error."""

    def __init__(
        self, model: Text = "human", precision: Precision | None = None, threads: int = 1
    ) -> None:
        self._handle = Handle("model", call("model_load", to_c(model), to_c(precision), threads))

    def __repr__(self) -> str:
        return f"<hunch.Model {self.name}>"

    @property
    def name(self) -> str:
        """With the hash of its weights."""
        return str(call("model_name", self._handle).decode(errors="replace"))

    def predict(
        self, fen: str | None = None, moves: str | Sequence[str] = (), **context: "Unpack[Asking]"
    ) -> Prediction:
        """Every legal move, likeliest first, after `moves` in SAN or UCI are played from `fen`."""
        return cast(Prediction, self.call("predict", {"fen": fen, "moves": moves, **context}))

    def predict_many(self, requests: Iterable[Request]) -> list[Prediction]:
        """In batches, on the model's threads."""
        wanted = list(requests)
        answers = []
        for first in range(0, len(wanted), _MOST_IN_ONE_CALL):
            answers += self.call("predict", wanted[first : first + _MOST_IN_ONE_CALL])
        for index, answer in enumerate(answers):
            if "error" in answer:
                raise Error(f"request {index}: {answer['error']}")
        return answers

    def choose(
        self,
        fen: str | None = None,
        moves: str | Sequence[str] = (),
        *,
        seed: int | None = None,
        temperature: float | None = None,
        **context: "Unpack[Context]",
    ) -> Choice:
        """Plays as a person would. One `seed` serves a whole game, and repeats it."""
        request = {"fen": fen, "moves": moves, "seed": seed, "temperature": temperature}
        return cast(Choice, self.call("move", {**request, **context}))

    def review(
        self, pgn: str, *, white_elo: int | None = None, black_elo: int | None = None
    ) -> dict[str, Any]:
        """What `hunch review --json` gives for up to 50 games, with `strong` as the judge."""
        return dict(
            self.call("review", {"pgn": pgn, "white_elo": white_elo, "black_elo": black_elo})
        )

    def encode(
        self, fen: str | None = None, moves: str | Sequence[str] = (), **context: "Unpack[Context]"
    ) -> tuple[dict[str, Array], list[str]]:
        """The inputs of the exported ONNX graph, and the legal moves in the order of their rows."""
        return encode_with(call("model_encoder", self._handle), fen, moves, context)

    def call(self, name: str, request: object = None) -> Any:
        """Any call of the HTTP API but `lichess` and `health`, with no server."""
        text = None if request is None else json.dumps(request, default=_plain)
        return json.loads(take_text(call("call", self._handle, to_c(name), to_c(text))))


def load(model: Text = "human", precision: Precision | None = None, threads: int = 1) -> Model:
    """`model` is "human", "strong", or the path of a model file or a run's folder. `threads` share
    a call that has many positions, and 0 is every core."""
    return Model(model, precision, threads)
