"""What code outside the worker sees in place of the student's functions and objects."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin


class StandIn(NDArrayOperatorsMixin):
    """An object that lives in the worker.

    It cannot vouch for itself: `==`, `<` and arithmetic are done here, on its plain numbers.
    """

    __hash__ = object.__hash__

    def __init__(self, call: Callable[..., Any], ask: Callable[..., Any], number: int) -> None:
        vars(self).update(_call=call, _ask=ask, _number=number, _off_limits=(), __name__="")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(self, self._off_limits, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._apply("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            super().__setattr__(name, value)
        else:
            self._apply("setattr", name, value)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._apply("getattr", "__doc__")

    def __str__(self) -> str:
        return self._apply("str")

    def __len__(self) -> int:
        return self._apply("len")

    def __getitem__(self, key: Any) -> Any:
        return self._apply("getitem", key)

    def __iter__(self) -> Iterator[Any]:
        return self._apply("iter")

    def __contains__(self, item: Any) -> bool:
        return item in list(self.keys() if hasattr(self, "keys") else self)

    def __next__(self) -> Any:
        return self._apply("next")

    def __float__(self) -> float:
        return self._apply("float")

    def __bool__(self) -> bool:
        return self._apply("bool")

    def __repr__(self) -> str:
        return self._apply("repr")[:200]

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        array = self._apply("array")
        if not isinstance(array, np.ndarray) or StandIn in map(type, array.flat[:1]):
            raise TypeError("the result is an object, not numbers")
        return array if dtype is None else array.astype(dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        options.pop("out", None)
        plain = [np.asarray(each) if isinstance(each, StandIn) else each for each in inputs]
        return getattr(ufunc, method)(*plain, **options)

    def _apply(self, operation: str, *arguments: Any) -> Any:
        return self._ask("apply", operation, self, *arguments)


def copy_back(original: Any, changed: Any) -> None:
    """Make the test's own argument show what the student's function did to its copy."""
    if isinstance(original, np.ndarray):
        if changed.shape != original.shape:
            original.shape = changed.shape
        original[...] = changed
    elif isinstance(original, list):
        original[:] = changed
    elif isinstance(original, dict):
        original.clear()
        original.update(changed)
