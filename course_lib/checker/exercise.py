"""What an exercise is made of: cases, hints and known mistakes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from course_lib.checker.trial import Trial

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


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong. It is named only if it explains the result of every case.

    `gives(right, *args)` works out what the mistake returns (or raises) from the right answer and
    the arguments; a list of such functions covers its several forms. Where no one value can be
    foretold, `shows(trial)` says instead whether a trial is consistent with the mistake.
    """

    name: str
    message: str
    gives: Function | Sequence[Function] = ()
    shows: "Callable[[Trial], bool] | None" = None
    section: str = ""  # when it is not the exercise's own


@dataclass(frozen=True)
class Exercise:
    name: str  # of the function that the student writes; unique in the course
    section: str  # "Lesson 3: The cost formula"
    parameters: tuple[str, ...]
    cases: Sequence[Case]  # the first one that fails is shown, so small ones go first
    hints: tuple[str, str, str]  # the idea, the formula, the shape of the code
    mistakes: Sequence[Mistake] = ()
    # Names in course_lib that would do the work, besides the function called `name`.
    off_limits: tuple[str, ...] = ()
    # Slices of a returned tuple that earn their points separately.
    parts: Mapping[str, slice] = field(default_factory=dict)
    # For answers with no one right value: probe(function, *args) calls the function and returns
    # facts about the result, which are compared with `expected` in its place.
    probe: Function | None = None


def solved(
    solution: Function,
    calls: Iterable[tuple[Any, ...]],
    tolerance: float = TOLERANCE,
    scale: float = 0.0,
) -> list[Case]:
    """A case for each tuple of arguments, expecting what `solution` returns."""
    return [Case(args, solution(*deepcopy(args)), "", tolerance, scale) for args in calls]
