"""One run of a submission's notebooks, from top to bottom, in a confined worker."""

import contextlib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import bound_by, needed, statements
from course_tools.grading.judge import Judge, Namespace
from course_tools.grading.readings import Reading, students_code
from course_tools.sandbox.ending import Ending
from course_tools.sandbox.session import Session

Place = tuple[int, int]  # a notebook's number, and a cell's position in the reading


@dataclass
class Tested:
    """How a test cell ended."""

    cell: Cell
    answer: Cell | None  # the code answer above it
    ending: Ending
    quotable: bool  # nothing in the ending comes from a process that has seen a hidden test
    earlier: list[Ending]  # those of the student's cells above it that failed
    causes: list[Ending]  # its own, and those of the code that may have made it fail
    seconds: float
    is_opaque: bool  # judged outside, where a result could not be had as plain data


@dataclass
class Attempt:
    """Of the tests, those in `inside` run in the worker, the judge's outside it, and no others."""

    assignment: Assignment
    files: dict[str, Path | str]
    confined: bool
    inside: Collection[str] = ()
    judge: Judge | None = None
    whole: bool = False  # go on past the last test, and keep the pictures
    list_modules: bool = False
    borrowed: frozenset[str] | None = None  # given variables that the judge takes from the worker
    tested: dict[str, Tested] = field(default_factory=dict)
    endings: dict[Place, Ending] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)
    an_answer_failed: bool = False

    def run(self, reading: Reading) -> "Attempt":
        self.limits = self.assignment.limits
        self.keys = {*self.inside, *(self.judge.keys if self.judge else ())}
        self.spent = 0.0  # on the student's cells
        self.saw_hidden = bool(self.files.keys() & self.assignment.private.keys())
        self.session = Session(self.files, self.limits, self.confined, students_code(reading))
        at_work = self.judge.at_work() if self.judge else contextlib.nullcontext()
        with contextlib.closing(self.session), at_work:
            for number, cells in enumerate(reading):
                if self.whole or len(self.tested) < len(self.keys):
                    self._run_notebook(number, cells)
                    if self.list_modules and self.session.worker:
                        self.modules += self.session.ask("modules")
                    self.session.restart()
        return self

    def _run_notebook(self, number: int, cells: list[Cell]) -> None:
        names = Namespace(self.session, self.borrowed or frozenset())
        answers = {
            cell.slot: cell for cell in cells if cell.role == "answer" and cell.type == "code"
        }
        failed: list[tuple[Cell, Ending]] = []
        out_of_time = set()
        for position, cell in enumerate(cells):
            finished = len(self.tested) == len(self.keys)
            if cell.type != "code" or cell.is_skipped or (finished and not self.whole):
                continue
            if cell.is_working and any(c.is_working and c.slot == cell.slot for c, _ in failed):
                continue
            if cell.role != "test":
                ending = self.endings[number, position] = self._run_cell(cell, finished)
                if ending.failed and (cell.role != "answer" or cell.filled):
                    failed.append((cell, ending))
                    self.an_answer_failed |= cell.filled
                continue
            self.saw_hidden |= cell.is_hidden
            slot = max((slot for slot in answers if slot < cell.slot), default=-1)
            hurried = cell.is_checked and slot in out_of_time
            seconds = self.limits.seconds_again if hurried else self.limits.seconds
            if cell.key not in self.inside:
                self._define(cell, names.theirs, answers.values())
            if cell.key in self.keys:
                ending, quotable = self._run_test(number, cell, names, seconds)
                self.endings[number, position] = ending
                causes = _causes([ending, *self.session.raised], failed, slot)
                earlier = [each for _, each in failed]
                is_opaque = self.session.is_opaque or ending.limit in ("crash", "value")
                self.tested[cell.key] = Tested(
                    cell,
                    answers.get(slot),
                    ending,
                    quotable,
                    earlier,
                    causes,
                    self.session.spent,
                    is_opaque,
                )
                out_of_time |= {slot} if ending.limit == "time" else set()
            if self.borrowed is not None and not cell.is_checked:  # for the names that it sets
                self.session.run(cell.released, seconds, theirs=False)

    def _run_cell(self, cell: Cell, after_the_tests: bool) -> Ending:
        allowance = self.limits.seconds_of_own_cells * (1 if cell.role == "own" else 3)
        theirs = cell.role != "given" or bool(cell.edited)
        if theirs and self.spent > allowance:
            return Ending(limit="time")
        seconds = self.limits.seconds_again if after_the_tests else self.limits.seconds
        ending = self.session.run(cell.source, seconds, theirs, draw=self.whole)
        if theirs:  # a crash is charged too, or crashes could go on for ever
            self.spent += self.session.spent + self.limits.seconds_again * (ending.limit == "crash")
        return ending

    def _run_test(
        self, number: int, cell: Cell, names: Namespace, seconds: float
    ) -> tuple[Ending, bool]:
        if self.judge and cell.key in self.judge.keys:
            self.judge.catch_up(self.assignment.notebooks[number], cell, names, self.limits.seconds)
            ending, quotes_worker = self.judge.test(cell, names, seconds)
            is_own_words = bool(ending.check) and not quotes_worker
            return ending, is_own_words or not self.saw_hidden
        if cell.is_checked:  # `from numpy import *` brings another `require`
            self.session.run("from course_lib.checker import require", seconds, theirs=False)
        ending = self.session.run(cell.source, seconds, theirs=False, draw=self.whole)
        return ending, not self.saw_hidden

    def _define(self, test: Cell, fetched: set[str], answers: Collection[Cell]) -> None:
        """What a test that the worker does not run would have defined there."""
        functions = frozenset().union(*(each.functions for each in answers))
        theirs = functions.union(*(each.variables for each in answers))  # the judge calls those
        # An answer may use a name, such as `math`, that only a visible test cell defines.
        found = [
            each
            for each in statements(test.released)
            if each.only_defines or (test.is_checked and each.binds and not each.reads & theirs)
            if "require" not in each.binds | each.reads
        ]
        if self.borrowed is not None and not test.is_checked:
            # A hidden test may replace an earlier answer, so that one mistake is not charged twice.
            defining = [each for each in statements(test.source) if each.only_defines]
            if swaps := bound_by(defining) & (fetched | functions):
                found += needed(defining, swaps, leave_alone=swaps)
        for statement in found:
            self.session.run(statement.code, self.limits.seconds, theirs=False)


def _causes(own: list[Ending], failed: list[tuple[Cell, Ending]], answer: int) -> list[Ending]:
    """A test's own endings, its answer's, and those of cells that may have left something out."""
    for cell, ending in reversed(failed):
        undefined = {each.undefined for each in own if each.undefined}
        if cell.role == "given" and "import *" not in cell.source:  # it fails for everyone
            undefined &= bound_by(statements(cell.source))
        if undefined or cell.slot == answer != -1 or any(each.lacks_file for each in own):
            own = [*own, ending]
    return own
