"""One call of an answer, and what it should return."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Case:
    """One call of the student's function, and what it should return.

    A number may be out by `tolerance` times its own size (in an array, the largest entry's), or
    times `scale` if that is larger. Give a `scale` where big terms cancel to nearly nothing.
    `...` in `expected` stands for a value that is not judged.
    `about` says what kind of input this is; of a hidden case, it is all that a student is told.
    """

    args: tuple[Any, ...]
    expected: Any
    about: str = ""
    tolerance: float = TOLERANCE
    scale: float = 0.0
