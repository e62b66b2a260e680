"""All that edited code can reach: arithmetic on small copies of data, and nothing else.

A value gets into the interpreter only as an argument or through `admitted`, `attribute` and
`BUILTINS`, so whatever it can call is listed here. To widen the search, add a name that neither
touches anything outside its arguments nor can run long on small ones.
"""

import builtins
import copy
import itertools
import math
from collections.abc import Iterator
from numbers import Number
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

import course_lib
from course_lib.checker.case import Function

MOST_ITEMS = 2000  # in one array, list or string


class GaveUp(BaseException):
    """The code did something that is not allowed here, or used up its steps."""


def checked(value: Any) -> Any:
    """The value itself, if it is small enough for any allowed operation on it to be quick."""
    kind = type(value)
    if kind is float or kind is np.float64:
        return value
    if isinstance(value, np.ndarray):
        is_small = value.size <= MOST_ITEMS and value.ndim <= 2 and value.dtype.kind != "O"
    elif kind is int:
        is_small = value.bit_length() < 64
    elif kind is list or kind is tuple or kind is dict or kind is set:
        is_small = _items_in(value, 4) <= MOST_ITEMS
    else:
        is_small = kind is not str or len(value) <= MOST_ITEMS
    if not is_small:
        raise GaveUp
    return value


def _items_in(container: Any, depth: int) -> int:
    total = len(container)
    for item in container.values() if type(container) is dict else container:
        if type(item) in (list, tuple, dict, set):
            if not depth or total > MOST_ITEMS:  # a list that holds itself ends here
                raise GaveUp
            total += _items_in(item, depth - 1)
        elif isinstance(item, np.ndarray):
            total += item.size
    return total


def _numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, list | tuple | np.ndarray | range | set | dict):
        for item in value.flat if isinstance(value, np.ndarray) else value:
            yield from _numbers_in(item)
    elif isinstance(value, Number):
        yield abs(value)  # type: ignore[arg-type]


def _sized(function: Function, sizes: slice = slice(None)) -> Function:
    """For a function that makes as many items as its arguments say: look before it starts."""

    def limited(*args: Any, **kwargs: Any) -> Any:
        numbers = _numbers_in([*args[sizes], *kwargs.values()])
        if not math.prod(max(n, 1 / n) for n in map(float, numbers) if n) <= 50 * MOST_ITEMS:
            raise GaveUp
        return function(*args, **kwargs)

    return limited


def _shaped(function: Function) -> Function:
    """As `_sized`, for a shape. One with fractions in it is an error, which the student sees."""
    limited = _sized(function, slice(2 if function is np.eye else 1))
    return lambda *args, **kwargs: (
        function if args and np.asarray(args[0]).dtype.kind == "f" else limited
    )(*args, **kwargs)


def with_small_counts(function: Function) -> Function:
    """For the course's own functions, which may take a number of rows or of steps."""

    def limited(*args: Any, **kwargs: Any) -> Any:
        if any(
            isinstance(n, int | np.integer) and n > MOST_ITEMS for n in [*args, *kwargs.values()]
        ):
            raise GaveUp
        return function(*args, **kwargs)

    is_slow = getattr(function, "__name__", "") in ("least_squares", "ridge", "train_test_split")
    vars(limited)["steps"] = 500 if is_slow else 50
    return limited


def _on_finite(function: Function) -> Function:
    """LAPACK can go round for ever on an infinite entry."""

    def limited(*args: Any, **kwargs: Any) -> Any:
        if not all(map(math.isfinite, _numbers_in([*args[:1], *kwargs.values()]))):
            raise GaveUp
        return function(*args, **kwargs)

    return limited


def _at_once(function: Function) -> Function:
    """An iterator that is filled when it is made cannot chase a list that grows."""
    return lambda *args, **kwargs: iter(
        checked(list(itertools.islice(function(*args, **kwargs), MOST_ITEMS + 1)))
    )


class _Joiner:
    """Stands for `np.c_` or `np.r_`, which make a range of a slice and are endless in a loop."""

    __iter__ = None

    def __init__(self, joiner: Any) -> None:
        self._joiner = joiner

    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else [index]
        if any(isinstance(part, slice | str) for part in parts):
            raise GaveUp
        return self._joiner[index]


def power_of(base: Any, power: Any) -> Any:
    if type(base) is int and type(power) is int and power > 64:  # 9 ** 9 ** 9 takes hours
        raise GaveUp
    return base**power


def _range(*args: int) -> range:
    if len(numbers := range(*args)) > MOST_ITEMS:
        raise GaveUp
    return numbers


BUILTINS: dict[str, Any] = {
    **{
        name: getattr(builtins, name)
        for name in """abs all any bool dict float int isinstance len list max min next set sorted
        str sum tuple ArithmeticError AssertionError Exception IndexError NotImplementedError
        OverflowError TypeError ValueError ZeroDivisionError""".split()  # noqa: SIM905
    },
    **{each.__name__: _at_once(each) for each in (enumerate, filter, map, reversed, zip)},
    "pow": power_of,
    "range": _range,
    "round": _sized(round, slice(1, None)),
    "print": lambda *args, **kwargs: None,
}

# Of NumPy and math, and of arrays, lists and the library's Scaler.
_PLAIN = set(
    """T abs absolute add all allclose amax amin any append arccos arcsin arctan argmax argmin
    argsort argwhere around array array_equal asarray asmatrix astype atleast_1d atleast_2d
    average bool_ ceil clip column_stack concatenate copy corrcoef cos count count_nonzero cov
    cumprod cumsum deepcopy delete det diag divide dot dtype e exp expand_dims expm1 extend
    fabs fill fit flatnonzero flatten flip float32 float64 floor fsum full_like get hstack
    hypot index inf inner insert int32 int64 inv isclose isfinite isin isinf isnan item items
    keys log log10 log1p log2 logical_and logical_not logical_or lower matmul matrix max
    maximum mean median min minimum multiply nan nan_to_num nanmax nanmean nanmin nansum
    ndarray ndim negative newaxis nonzero ones_like outer percentile pi polyval pop pow power
    prod ptp quantile ravel remove reshape reverse rint roll round searchsorted setdiff1d
    shape sign sin size solve sort sqrt square squeeze stack std subtract sum swapaxes take
    tan tanh tolist trace transform transpose true_divide trunc unique unravel_index unscale
    values var vdot vstack where zeros_like
    """.split()  # noqa: SIM905
)
_SIZE_FIRST = {"zeros", "ones", "full", "eye", "identity"}
_SIZE_LATER = {"tile", "repeat", "diff", "array_split", "split"}
_SHUFFLES = {"permutation", "shuffle", "choice"}
# The library's modules that neither read a file nor descend.
_LIBRARY = {
    f"course_lib.{name}"
    for name in (
        "evaluation",
        "exact",
        "features",
        "gradient",
        "matrix",
        "model",
        "penalty",
        "scaling",
        "steps",
    )
}
_MODULES = {each.__name__: each for each in (np, np.linalg, math, copy, itertools, course_lib)}
_RANDOM = np.random.Generator | np.random.RandomState


class OwnRandom:
    """Stands for `np.random`, whose state is the notebook's and must not move."""

    def __init__(self) -> None:
        self.state: np.random.RandomState | None = None
        self.seeds = itertools.count(10**9)  # where none is given: each new, but always the same

    def find(self, name: str) -> Any:
        if name == "default_rng":
            return lambda seed=None: np.random.default_rng(
                next(self.seeds) if seed is None else seed
            )
        if name == "RandomState":
            return np.random.RandomState
        self.state = self.state or np.random.RandomState(next(self.seeds))
        return self.state.seed if name == "seed" else attribute(self.state, name, self)


def attribute(owner: Any, name: str, random: OwnRandom) -> Any:
    if owner is random:
        return random.find(name)
    if owner is np and name == "random":
        return random
    value = getattr(owner, name) if name in _PLAIN else _special(owner, name)
    if isinstance(owner, ModuleType) and owner is course_lib:
        return admitted(value, random)
    return value


def _special(owner: Any, name: str) -> Any:
    if isinstance(owner, str) and name == "format":  # only ever printed, as an f-string is
        return lambda *args, **kwargs: ""
    if name.startswith("_") or not isinstance(
        owner, ModuleType | np.ndarray | np.generic | Number | list | tuple | _RANDOM | None
    ):
        raise GaveUp
    value = getattr(owner, name)  # a name that does not exist is the student's own error
    if owner is course_lib:
        return value
    if owner is np:
        if name == "linalg":
            return value
        if name in ("c_", "r_"):
            return _Joiner(value)
        if name in _SIZE_FIRST:
            return _shaped(value)
        if name in _SIZE_LATER:
            return _sized(value, slice(1, None))
        if name in ("arange", "linspace"):
            return _sized(value, slice(None) if name == "arange" else slice(2, None))
        if name in ("empty", "empty_like"):  # whatever is in memory would make runs differ
            return _shaped(np.zeros) if name == "empty" else np.zeros_like
    if owner is np.linalg and name in ("eigvals", "eigvalsh", "lstsq", "norm", "pinv"):
        return _on_finite(value)
    if owner is itertools and name == "product":
        return _at_once(lambda *args: value(*args))
    if isinstance(owner, _RANDOM) and name in _SHUFFLES:
        return lambda first, *args, **kwargs: _sized(value, slice(np.ndim(first) > 0, None))(
            first, *args, **kwargs
        )
    raise GaveUp


def module(name: str, random: OwnRandom) -> Any:
    if name == "numpy.random":
        return random
    if name not in _MODULES:
        raise GaveUp
    return _MODULES[name]


def admitted(value: Any, random: OwnRandom) -> Any:
    """What edited code gets in place of one of the notebook's variables."""
    if isinstance(value, ModuleType):
        return module(value.__name__, random)
    if is_data(value):
        return copy.deepcopy(checked(value))
    if getattr(value, "__module__", None) in _LIBRARY and (
        callable(value) or isinstance(value, course_lib.Scaler)
    ):
        return with_small_counts(value) if isinstance(value, FunctionType) else copy.deepcopy(value)
    for owner in _MODULES.values():  # as after `from math import sqrt`
        name = getattr(value, "__name__", "")
        if owner is not course_lib and isinstance(name, str) and vars(owner).get(name) is value:
            return attribute(owner, name, random)
    raise GaveUp


def is_data(value: Any, depth: int = 4) -> bool:
    if type(value) in (list, tuple, dict):
        items = [*value, *value.values()] if type(value) is dict else value
        return depth > 0 and all(is_data(item, depth - 1) for item in items[:MOST_ITEMS])
    return type(value) in (int, float, bool, str, np.ndarray, type(None)) or isinstance(
        value, np.number | np.bool_
    )
