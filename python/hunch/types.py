"""Requests and answers, with the keys of `hunch predict --json` and of the HTTP API. Times are
seconds, ratings are Lichess's, and chances are the side to move's."""

from collections.abc import Sequence
from typing import Literal, TypedDict


class Context(TypedDict, total=False):
    """What a model may know beyond the moves."""

    elo: int | None
    opponent_elo: int | None
    time_control: str | None
    clock: float | None
    opponent_clock: float | None
    result: Literal["win", "draw", "loss"] | None


class Asking(Context, total=False):
    """What a prediction may be asked for besides."""

    model: str | None
    top: int | None
    embedding: bool


class Request(Asking, total=False):
    fen: str | None
    moves: str | Sequence[str]


class _Value(TypedDict, total=False):
    value: float
    think_quantiles: dict[str, float]


class Move(_Value):
    uci: str
    san: str
    p: float
    p_play: float
    think_seconds: float | None
    mean_think_seconds: float | None


class Wdl(TypedDict):
    win: float
    draw: float
    loss: float


class Outcome(TypedDict):
    result: str
    reason: str


class _Identity(TypedDict):
    model: str
    model_name: str
    model_hash: str


class _Sometimes(TypedDict, total=False):
    outcome: Outcome
    embedding: list[float]
    illegal_mass: float
    top_is_illegal: bool


class Prediction(_Identity, _Sometimes):
    fen: str
    moves: list[Move]
    wdl: Wdl | None


class Choice(_Identity):
    move: Move
    wait_seconds: float
    runs_out_of_time: bool
    resigns: bool
    offers_draw: bool
    wdl: Wdl | None
