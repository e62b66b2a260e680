"""What an exercise is made of: cases, hints and known mistakes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from course_lib.checker.case import TOLERANCE, Case, Function
from course_lib.checker.trial import Trial


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong. It is named only if it explains the result of every case.

    `gives(right, *args)` works out what the mistake returns (or raises) from the right answer and
    the arguments; a list of such functions covers its several forms. Where no one value can be
    foretold, `shows(trial)` says instead whether a trial is consistent with the mistake.
    """

    name: str  # a few words, shown as a heading
    message: str
    gives: Function | Sequence[Function] = ()
    shows: Callable[[Trial], bool] | None = None
    section: str = ""  # when it is not the exercise's own
    # What reports count it under. Give one to keep it the same when `name` is reworded.
    id: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or re.sub(r"\s+", "-", self.name.lower()))


@dataclass(frozen=True)
class Exercise:
    name: str  # of the function that the student writes; unique in its assignment or the lessons
    section: str  # "Lesson 3: The cost formula"
    parameters: tuple[str, ...]
    cases: Sequence[Case]  # the first one that fails is shown, so small ones go first
    hints: tuple[str, str, str]  # the idea, the formula, the shape of the code
    mistakes: Sequence[Mistake] = ()
    # Names in course_lib, or such as "numpy.polyfit", that would do the work, besides `name`.
    off_limits: tuple[str, ...] = ()
    # Slices of a returned tuple that earn their points separately.
    parts: Mapping[str, slice] = field(default_factory=dict)
    # Parts that have only some of the cases, such as those without a twist. Such a part judges
    # the whole result, unless it is in `parts` too.
    part_cases: Mapping[str, Sequence[Case]] = field(default_factory=dict, kw_only=True)
    # For answers with no one right value: probe(function, *args) calls the function and returns
    # facts about the result, which are compared with `expected` in its place.
    probe: Function | None = None
    # What the later cells of a lesson run while the learner's own function cannot be used.
    library_version: Function | None = None


def solved(
    solution: Function,
    calls: Iterable[tuple[Any, ...]],
    tolerance: float = TOLERANCE,
    scale: float = 0.0,
) -> list[Case]:
    """A case for each tuple of arguments, expecting what `solution` returns."""
    return [Case(args, solution(*deepcopy(args)), "", tolerance, scale) for args in calls]
