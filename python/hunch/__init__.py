"""Chess transformers that play without search.

>>> import hunch
>>> hunch.load().predict(moves="e4 e5 Nf3", elo=1300)["moves"][0]["san"]
'Nc6'
"""

from hunch._library import Error, version
from hunch.batches import Batches, Encoder
from hunch.model import Model, load
from hunch.serving import serve
from hunch.types import Choice, Context, Move, Prediction, Request, Wdl

__version__ = version()
__all__ = [
    "Batches",
    "Choice",
    "Context",
    "Encoder",
    "Error",
    "Model",
    "Move",
    "Prediction",
    "Request",
    "Wdl",
    "load",
    "serve",
]
