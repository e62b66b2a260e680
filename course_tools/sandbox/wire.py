"""Messages between the judge and a worker: JSON plus raw array bytes, never pickle.

Plain data crosses by value. Any other object stays where it is and crosses as a number.
"""

import json
import struct
from collections import Counter, defaultdict, deque, namedtuple
from collections.abc import Callable, ItemsView, KeysView, ValuesView
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from itertools import chain
from numbers import Integral, Real
from pathlib import Path
from types import FunctionType, MappingProxyType, NoneType
from typing import IO, Any

import numpy as np

from course_tools.sandbox import limits
from course_tools.sandbox.standins import StandIn

HEADER = struct.Struct("<II")  # the lengths of the JSON and of the array bytes
AS_JSON = json.JSONEncoder(check_circular=False).encode
AS_IS = (float, str, bool, NoneType)
PLAIN_DTYPES = "biufcSUMm"
SPARSE = [f"{form}_{kind}" for form in ("coo", "csr", "csc") for kind in ("array", "matrix")]
CONTAINERS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}


def _as_floats(items: list[Any]) -> tuple[np.ndarray, bool] | None:
    """A history of floats, or of equally long lists of them, crosses faster as an array. With it
    goes whether they were NumPy's."""
    rows = set(map(type, items)) == {list} and len(set(map(len, items))) == 1
    numbers = list(chain.from_iterable(items)) if rows else items
    if (kinds := set(map(type, numbers))) not in ({float}, {np.float64}):
        return None
    array = np.array(numbers)
    return array.reshape(len(items), -1) if rows else array, float not in kinds


def _as_lists(floats: np.ndarray, were_numpys: bool) -> list[Any]:
    if floats.dtype != float or floats.ndim > 2 or not floats.size:
        raise ValueError("not a list of floats")
    if not were_numpys:
        return floats.tolist()
    return [*map(list, floats)] if floats.ndim == 2 else list(floats)


def _as_sparse(kind: str, shape: tuple[int, ...], data: np.ndarray, *places: np.ndarray) -> Any:
    """Through the COO format, which checks every index: the others trust theirs, in C."""
    if kind not in SPARSE or max(shape) > limits.VALUE:
        raise ValueError("not a sparse matrix")
    sparse = import_module("scipy.sparse")
    return getattr(sparse, kind)(sparse.coo_array((data, places), shape))


BUILDERS: dict[str, Callable[..., Any]] = {
    "int": lambda digits: int(digits, 16),
    "str": str,
    "float64": np.float64,
    "complex": complex,
    "bytes": bytes.fromhex,
    "fraction": Fraction,
    "decimal": Decimal,
    "slice": slice,
    "range": range,
    "keys": lambda *keys: dict.fromkeys(keys).keys(),
    "values": lambda *values: dict(enumerate(values)).values(),
    "items": lambda *pairs: dict(pairs).items(),
    "path": Path,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "timedelta": timedelta,
    "Timedelta": lambda span: import_module("pandas").Timedelta(span),
    "Timestamp": lambda moment: import_module("pandas").Timestamp(moment),
    "masked": lambda data, mask: np.ma.MaskedArray(data, mask),
    "sparse": _as_sparse,
    "dict": lambda *pairs: dict(pairs),
    "counter": lambda counts: Counter(dict.copy(counts)),
    "defaultdict": defaultdict,
    "namedtuple": lambda fields, *items: namedtuple("Result", fields, rename=True)(*items),
    "floats": _as_lists,
    "matrix": lambda array: array.view(np.matrix),
    "scalar": lambda array: array[()],
    "objects": lambda shape, *items: np.fromiter(items, dtype=object).reshape(shape),
}


class OverLimit(ValueError):
    """A message is over the size limit."""


class Wire:
    """One end of the pipe. `export` and `resolve` turn other objects into numbers and back."""

    def __init__(
        self,
        reader: IO[bytes],
        writer: IO[bytes],
        export: Callable[[Any], int | str],
        resolve: Callable[[Any], Any],
    ) -> None:
        self.reader, self.writer = reader, writer
        self.export, self.resolve = export, resolve

    def pack(self, value: Any) -> bytes:
        blob = bytearray()
        text = AS_JSON(self._encode(value, blob)).encode()
        if len(text) + len(blob) > limits.VALUE:
            raise OverLimit(f"a value is over the limit of {limits.VALUE // limits.MB} MB")
        return HEADER.pack(len(text), len(blob)) + text + blob

    def send(self, *message: Any) -> None:
        self.write(self.pack(message))

    def write(self, packed: bytes) -> None:
        self.writer.write(packed)
        self.writer.flush()

    def receive(self) -> tuple[Any, ...]:
        text_size, blob_size = HEADER.unpack(self._read(HEADER.size))
        if text_size + blob_size > limits.VALUE:
            raise OverLimit("a message is over the limit")
        tree = json.loads(self._read(text_size).decode())
        return self._decode(tree, memoryview(self._read(blob_size)), [blob_size])

    def _read(self, size: int) -> bytes:
        data = self.reader.read(size)
        if len(data) < size:
            raise EOFError
        return data

    def _encode(self, value: Any, blob: bytearray, within: tuple[Any, ...] = ()) -> Any:
        kind = type(value)
        if kind in AS_IS or (kind is int and abs(value) < 2**63):
            return value
        if kind is FunctionType or kind is StandIn:
            return ["object", self.export(value)]
        if kind is np.float64:
            return ["float64", float(value)]
        is_plain = kind is np.ndarray or (
            isinstance(value, np.ndarray) and not isinstance(value, np.matrix | np.ma.MaskedArray)
        )
        if is_plain and not value.dtype.hasobject:
            if value.dtype.kind not in PLAIN_DTYPES:
                return ["object", self.export(value)]
            if value.nbytes + len(blob) > limits.VALUE:
                raise OverLimit(f"an array is over the limit of {limits.VALUE // limits.MB} MB")
            blob += value.tobytes()
            return ["array", value.dtype.str, value.shape, len(blob) - value.nbytes]
        if kind is list and len(value) > 8 and (floats := _as_floats(value)):
            return ["floats", self._encode(floats[0], blob), floats[1]]
        for outer in within:  # not by id(), which calls every audit hook
            if outer is value:  # `history.append(history)`
                return ["object", self.export(value)]
        within, is_usual = (*within, value), kind is tuple or kind is list
        tag, parts = (kind.__name__, value) if is_usual else self._take_apart(value)
        return [tag, *[p if type(p) in AS_IS else self._encode(p, blob, within) for p in parts]]

    def _take_apart(self, value: Any) -> tuple[str, Any]:
        if (kind := type(value)) is dict:
            return "dict", value.items()
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return "namedtuple", [value._fields, *value]
        is_their_own = kind.__module__ == "__main__" and isinstance(
            value, list | dict | deque | set
        )
        if is_their_own and any(not name.startswith("_") for name in vars(kind)):
            return "object", [self.export(value)]  # or it would lose its methods
        for tag, container in CONTAINERS.items():
            if isinstance(value, container):
                return tag, value
        if kind.__name__ in SPARSE and kind.__module__.startswith("scipy."):
            entries = value.tocoo()
            return "sparse", [kind.__name__, value.shape, entries.data, *entries.coords]
        is_pandas_time = kind.__name__ in ("Timedelta", "Timestamp") and "pandas" in kind.__module__
        if is_pandas_time and not getattr(value, "tz", None):
            return kind.__name__, [value.to_numpy()]
        match value:
            case np.ma.MaskedArray():
                return "masked", [np.asarray(value), np.ma.getmaskarray(value)]
            case np.matrix():
                return "matrix", [np.asarray(value)]
            case np.ndarray():
                return "objects", [value.shape, *value.flat]
            case np.generic() if value.dtype.kind in PLAIN_DTYPES:
                return "scalar", [np.asarray(value)]
            case Counter():
                return "counter", [dict(value)]
            case defaultdict():
                return "defaultdict", [value.default_factory, dict(value)]
            case dict() | MappingProxyType():
                return "dict", value.items()
            case str():
                return "str", [str.__str__(value)]
            case complex():
                return "complex", [value.real, value.imag]
            case bytes():
                return "bytes", [value.hex()]
            case Fraction():
                return "fraction", [value.numerator, value.denominator]
            case Decimal():
                return "decimal", [str(value)]
            case Integral():  # also another library's, such as SymPy's
                return "int", [hex(int(value))]
            case Real():
                return "float64", [float(value)]
            case KeysView():
                return "keys", value
            case ValuesView():
                return "values", value
            case ItemsView():
                return "items", value
            case Path():
                return "path", [str(value)]
            case date() if kind in (date, datetime) and not getattr(value, "tzinfo", None):
                return kind.__name__, [value.isoformat()]
            case timedelta():
                return "timedelta", [value.days, value.seconds, value.microseconds]
            case slice() | range():
                return type(value).__name__, [value.start, value.stop, value.step]
        return "object", [self.export(value)]

    def _decode(self, tree: Any, blob: memoryview, unread: list[int]) -> Any:
        if type(tree) is not list:
            raise ValueError("not a message")
        tag, *parts = tree
        if tag == "array":
            dtype, shape, start = np.dtype(parts[0]), parts[1], parts[2]
            if dtype.kind not in PLAIN_DTYPES or not dtype.itemsize:
                raise ValueError("not a plain array")
            array = np.ndarray(shape, dtype, blob, start)
            unread[0] -= array.nbytes  # so that a small message cannot unfold into a huge value
            if unread[0] < 0:
                raise ValueError("arrays overlap")
            return array.copy()
        parts = [self._decode(p, blob, unread) if type(p) is list else p for p in parts]
        if tag in CONTAINERS:
            return CONTAINERS[tag](parts)
        if tag == "fraction" and not all(type(part) is int for part in parts):
            raise ValueError("not a fraction")
        return self.resolve(*parts) if tag == "object" else BUILDERS[tag](*parts)
