"""The C interface of include/hunch/hunch.h. Every call lets other Python threads run."""

import ctypes as c
import os
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

UNKNOWN = -1
Text = str | os.PathLike[str]


class Error(ValueError):
    """Bad input, or a file that cannot be read."""


class Context(c.Structure):
    _fields_ = [
        ("elo", c.c_int32),
        ("opponent_elo", c.c_int32),
        ("clock", c.c_double),
        ("opponent_clock", c.c_double),
        ("time_control", c.c_char_p),
        ("result", c.c_char_p),
    ]


class Tensor(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("data", c.c_void_p),
        ("shape", c.POINTER(c.c_int64)),
        ("rank", c.c_size_t),
        ("is_integer", c.c_bool),
    ]


class Tensors(c.Structure):
    _fields_ = [("items", c.POINTER(Tensor)), ("count", c.c_size_t)]


def _open() -> c.CDLL:
    inside = [str(path) for path in Path(__file__).parent.glob("libhunch.*")]
    path = os.environ.get("HUNCH_LIBRARY") or next(iter(inside), None)
    if not path:
        raise ImportError("libhunch is missing: install the wheel, or name it in HUNCH_LIBRARY")
    opened = c.CDLL(path)
    handle, text, texts, size = c.c_void_p, c.c_char_p, c.POINTER(c.c_char_p), c.c_size_t
    signatures: dict[str, list[Any]] = {
        "version": [text],
        "last_error": [text],
        "game_new": [handle, text],
        "game_play": [c.c_bool, handle, text],
        "game_legal_moves": [handle, handle],
        "model_load": [handle, text, text, c.c_int],
        "model_name": [text, handle],
        "model_encoder": [handle, handle],
        "call": [handle, handle, text, text],
        "encoder_new": [handle, text, texts, size],
        "encode_many": [c.POINTER(Tensors), handle, c.POINTER(handle), c.POINTER(Context), size],
        "loader_new": [handle, handle, texts, size, c.c_bool, c.c_uint64],
        "loader_positions": [c.c_uint64, handle],
        "loader_batch": [c.POINTER(Tensors), handle, c.c_uint64, size],
    }
    for kind in ["text", "game", "model", "encoder", "loader", "tensors"]:
        signatures[f"{kind}_free"] = [None, handle]
    for name, (result, *arguments) in signatures.items():
        function = getattr(opened, f"hunch_{name}")
        function.restype, function.argtypes = result, arguments
    return opened


library = _open()


def call(name: str, *arguments: object) -> Any:
    result = getattr(library, f"hunch_{name}")(*arguments)
    if not result:
        raise Error(library.hunch_last_error().decode(errors="replace"))
    return result


class Handle:
    """Frees an object of the library once nothing refers to it, and keeps `parent` until then."""

    def __init__(self, kind: str, address: int, parent: object = None) -> None:
        self._as_parameter_ = c.c_void_p(address)
        free = getattr(library, f"hunch_{kind}_free")
        # Not at exit, when another thread may still be in a call.
        finalizer: Any = weakref.finalize(self, lambda _: free(address), parent)
        finalizer.atexit = False


def to_c(text: Text | None) -> bytes | None:
    if text is None:
        return None
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise Error("the text holds a zero byte")
    return encoded


def list_to_c(texts: Iterable[Text]) -> tuple[c.Array[c.c_char_p], int]:
    encoded = [to_c(text) for text in texts]
    return (c.c_char_p * len(encoded))(*encoded), len(encoded)


def take_text(address: int) -> str:
    text = c.string_at(address)
    library.hunch_text_free(address)
    return text.decode()


def version() -> str:
    return str(library.hunch_version().decode())
