"""The search itself: every single edit, and then the most promising pairs, within a budget."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.checker.case import Case
from course_lib.checker.exercise import Exercise
from course_lib.checker.running import attempt
from course_lib.checker.search.allowed import GaveUp, is_data
from course_lib.checker.search.closeness import Closeness
from course_lib.checker.search.edits import Edit, Names
from course_lib.checker.search.interpreter import Crash, Interpreter
from course_lib.checker.search.statement_edits import edits_of
from course_lib.checker.syntax import (
    is_students_function,
    line_in,
    names_in,
    outside_names,
    with_helpers,
)
from course_lib.checker.tracing import StudentLine
from course_lib.checker.trial import Trial

# In the interpreter's steps and not in seconds, so that every computer finds the same.
BUDGET = 1_500_000
STEPS_FOR_A_CASE = 40_000
STEPS_TO_SET_UP = 60  # copying a case's arguments, and judging its result
STEPS_FOR_A_PROBE = 800
MOST_NODES = 1000
CHEAP = 2  # the highest cost of an edit that is paired blindly
# These kinds state a fault. One edit of a pair may only make up for the other, and proves none.
IN_A_PAIR = {
    "goes too far": "range",
    "starts at 1": "range",
    "stops short": "range",
    "whole numbers": "type",
}


@dataclass(frozen=True)
class Place:
    lines: list[StudentLine]  # all that the edit touches
    kind: str
    name: str  # the variable that stands there, if it is one
    reads: list[str]  # the variables in what the edit puts there
    other: StudentLine | None  # a line at which a change would do about as well


Repair = list[Place]  # with a change at each of these, every public case was run and passed
# The latest repair, by function, with the sets of edits that it rests on. The parts of an exercise
# often fail for one fault, and trying those again is far quicker than another search.
_latest: dict[FunctionType, tuple[Repair, list[list[Edit]]]] = {}


class Search:
    """Raises GaveUp if the unedited function does not run here just as it did in Python."""

    def __init__(
        self, exercise: Exercise, function: Any, trials: Sequence[Trial], parts: list[slice | None]
    ) -> None:
        if not is_students_function(function):
            raise GaveUp
        self.exercise, self.function, self.parts = exercise, function, parts
        self.interpreter = Interpreter(function)
        self.left = BUDGET
        self.crash: Crash | None = None  # in the first case that fails
        self.table: list[tuple[ast.AST, Any]] = []  # likewise
        self.line_of = cache(self._line_of)
        self.owners: dict[ast.AST, FunctionType] = {}
        for each in with_helpers(function):
            if tree := self.interpreter.definition(each):
                self.owners |= dict.fromkeys(ast.walk(tree), each)
        if len(self.owners) > MOST_NODES:
            raise GaveUp

        failing: list[Case] = []
        passing: list[Case] = []
        for real in trials:
            before = self.left
            again = self.run({}, real.case, STEPS_FOR_A_CASE)
            again.part = real.part
            if (type(again.error), again.passed) != (type(real.error), real.passed):
                raise GaveUp
            if not (failing or real.passed):
                self.crash, self.table = self.interpreter.crash, self.interpreter.table
                self.usual_steps, self.unedited = before - self.left, again
            (passing if real.passed else failing).append(real.case)
        self.cases = failing + passing

    def run(self, replaced: dict[ast.AST, ast.AST], case: Case, steps: int) -> Trial:
        self.interpreter.start(replaced, steps)
        try:
            return attempt(self.exercise, self.interpreter, case)
        except GaveUp as error:
            self.left -= STEPS_FOR_A_PROBE  # something large may have been made
            return Trial(case, error=error)
        finally:
            self.left -= steps - self.interpreter.steps
            self.left -= STEPS_FOR_A_PROBE if self.exercise.probe else STEPS_TO_SET_UP

    def first_failure(self, *edits: Edit) -> tuple[int, Trial | None]:
        """How many cases pass with these edits before one fails, and that one's trial."""
        replaced = {old: new for edit in edits for old, new in edit.replaced.items()}
        steps = 1000 + 5 * self.usual_steps  # most edits get no further than the first case
        for count, case in enumerate(self.cases):
            trial = self.run(replaced, case, STEPS_FOR_A_CASE if count else steps)
            for trial.part in self.parts:  # noqa: B020
                if not trial.passed:
                    return count, trial
        return len(self.cases), None

    def repair(self, sound: Collection[FunctionType] = ()) -> Repair | None:
        """The `sound` helpers pass their own checks, so no student is sent to change them."""
        places, grounds = _latest.get(self.function, ([], []))
        nodes = {edit.place for edits in grounds for edit in edits}
        if places and nodes <= self.owners.keys() and all(self.mends(*each) for each in grounds):
            return places
        edits = sorted(self.edits(sound), key=_likeliest_first)
        closeness = Closeness(self.exercise, self.cases[0])
        tried: list[tuple[float, Any, Edit]] = []
        for edit in edits:
            if self.left < 0:
                return None
            count, trial = self.first_failure(edit)
            if trial is None:
                return self.described([edit], edits[len(tried) :])
            score, result = (1 + count, edit) if count else closeness.score(trial)
            tried.append((score, result, edit))
        for pair in _pairs(tried, *closeness.score(self.unedited)):
            if self.left < 0:
                break
            if self.mends(*pair):
                return self.described(list(pair), edits)
        return None

    def mends(self, *edits: Edit) -> bool:
        nodes = [node for edit in edits for node in edit.replaced]
        return len(nodes) == len(set(nodes)) and self.first_failure(*edits)[1] is None

    def described(self, repair: list[Edit], edits: list[Edit]) -> Repair:
        """A fault can often be undone on more than one line, and the student is told so."""
        self.left = max(self.left, BUDGET // 10)
        lines = {line for edit in repair for line in self.lines_of(edit)}
        places, grounds = [], [repair]
        for edit in repair:
            kept = [each for each in repair if each is not edit]
            deletion = Edit("extra line", 0, edit.place, {edit.place: ast.Pass()})
            if edit.moved == [edit.place] and self.mends(deletion, *kept):  # moved out of the way
                edit = deletion
            rivals = (e for e in edits if e.cost <= edit.cost + 1 and len(self.lines_of(e)) == 1)
            rivals = (e for e in rivals if self.line_of(e.place) not in lines)
            rival = next((e for e in rivals if self.left > 0 and self.mends(e, *kept)), None)
            grounds += [[edit, *kept], [rival or edit, *kept]]
            reads = [name for new in edit.replaced.values() for name in names_in(new)]
            other = self.line_of(rival.place) if rival else None
            name = getattr(edit.place, "id", "")
            kind = IN_A_PAIR.get(edit.kind, edit.kind) if kept else edit.kind
            places.append(Place(self.lines_of(edit), kind, name, reads, other))
        places.sort(key=lambda place: place.lines)
        _latest.clear()
        _latest[self.function] = places, grounds
        return places

    def lines_of(self, edit: Edit) -> list[StudentLine]:
        renamed = [node for node in edit.replaced if isinstance(node, ast.Name)]
        nodes: list[Any] = [edit.place, *edit.moved, *renamed]
        return sorted({self.line_of(node) for node in nodes})

    def edits(self, sound: Collection[FunctionType]) -> Iterator[Edit]:
        args = self.cases[0].args
        for function in dict.fromkeys(each for each in self.owners.values() if each not in sound):
            code = function.__code__
            parameters = code.co_varnames[: code.co_argcount]
            is_given = function is self.function
            given = dict(zip(parameters, args, strict=False)) if is_given else {}
            names = Names(
                parameters=[],
                known=[],
                counters=[],
                notebook=[n for n, value in outside_names(function).items() if is_data(value)],
                arrays=[n for n, value in given.items() if isinstance(value, np.ndarray | list)],
                functions=[n for n, value in given.items() if callable(value)],
                assigned=[],
                unused=[],
            )
            yield from edits_of(self.interpreter.definition(function), names)  # type: ignore[arg-type]

    def _line_of(self, node: Any) -> StudentLine:
        return line_in(self.owners[node].__code__, node.lineno)


_AT_THE_END = ("missing", "factor", "order")


def _likeliest_first(edit: Edit) -> tuple[float, int]:
    """A slip is mended where it starts; a lost factor or a swap usually belongs to the end."""
    return edit.cost, -edit.place.lineno if edit.kind in _AT_THE_END else edit.place.lineno


def _pairs(
    tried: list[tuple[float, Any, Edit]], start: float, usual: Any
) -> Iterator[tuple[Edit, Edit]]:
    """Pairs of edits, the likeliest first. `tried` has each edit's score and result, by cost."""
    # An edit that makes working code crash is seldom half of its repair.
    usable = [
        edit
        for score, _, edit in tried
        if score > 0 or start == 0 or edit.kind == "notebook variable"
    ]
    better: list[Edit] = []
    results = set()
    for score, result, edit in sorted(tried, key=lambda each: each[2].cost / 4 - each[0]):
        is_progress = score > start or (start == 0 and result is not usual)
        if is_progress and (result, edit.place.lineno) not in results:
            results.add((result, edit.place.lineno))
            better.append(edit)
    cheap = [edit for edit in usable if edit.cost <= CHEAP]

    queue = [(a.cost + b.cost - 2, a, b) for a, b in combinations(better[:25], 2)]
    for rank, first in enumerate(better[:12]):
        queue += [(first.cost + second.cost + 0.25 * rank - 1, first, second) for second in usable]
    queue += [(a.cost + b.cost + 0.5, a, b) for a, b in combinations(cheap[:150], 2)]
    queue.sort(key=lambda each: each[0])
    seen = set()
    the_rest = ((0.0, first, second) for second in usable for first in cheap)  # for short answers
    for _, first, second in chain(queue, the_rest):
        if (second, first) not in seen and (first, second) not in seen:
            seen.add((first, second))
            yield first, second
