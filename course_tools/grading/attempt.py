"""One run of a submission's notebooks, from top to bottom, in a confined worker."""

import contextlib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import bound_by, needed, read_by, statements
from course_tools.grading.dependence import answer_above, code_of, is_theirs, rests_on
from course_tools.grading.judge import Judge, Namespace
from course_tools.grading.readings import Reading, place_of, students_code
from course_tools.sandbox.ending import Ending
from course_tools.sandbox.limits import LimitReached
from course_tools.sandbox.session import Session

Failure = tuple[Cell, Ending]
SHOWS = re.compile(r"(print|display|plt\.show|plt\.savefig)\(")
UNSEEN_NAMES = re.compile(r"import \*|%run|%%|exec\(")


@dataclass
class Tested:
    """How a test cell ended."""

    cell: Cell
    answer: Cell | None  # the code answer above it
    ending: Ending
    quotable: bool  # nothing in the ending comes from a process that has seen a hidden test
    earlier: list[Failure]  # the cells above it that failed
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
    watched: bool = False  # list the modules that it imports and the files that it opens
    borrowed: frozenset[str] = frozenset()  # given variables that the judge takes from the worker
    hurried: Collection[str] = ()  # the tests that get only a part of the time limit
    remember: Collection[str] = ()  # the tests at which the worker notes what its names mean
    afterwards: Callable[["Attempt", int], None] | None = None  # before each notebook's kernel ends
    tested: dict[str, Tested] = field(default_factory=dict)
    endings: dict[tuple[int, object], Ending] = field(default_factory=dict)  # by notebook and place
    modules: list[str] = field(default_factory=list)
    opened: set[str] = field(default_factory=set)

    def run(self, reading: Reading) -> "Attempt":
        self.limits = self.assignment.limits
        self.keys = {*self.inside, *(self.judge.keys if self.judge else ())}
        self.spent = 0.0  # on the student's cells
        self.saw_hidden = bool(self.files.keys() & self.assignment.private.keys())
        code = students_code(reading)
        self.session = Session(self.files, self.limits, self.confined, code, self.watched)
        with contextlib.closing(self.session):
            for number, cells in enumerate(reading):
                if self.whole or len(self.tested) < len(self.keys):
                    with self.judge.at_work() if self.judge else contextlib.nullcontext():
                        self._run_notebook(number, cells)
                    if self.watched and self.session.worker:
                        self.modules += self.session.ask("modules")
                    if self.afterwards:
                        self.afterwards(self, number)
                    self.session.restart()
        return self

    def tell(self, request: str, key: str) -> bool:
        """Whether the worker did it. One that has been restarted has nothing to recall."""
        self.session.start()
        with contextlib.suppress(Exception, LimitReached), self.session.step(self.limits.seconds):
            self.session.ask(request, key)
            return True
        return False

    def _run_notebook(self, number: int, cells: list[Cell]) -> None:
        names = Namespace(self.session, self.borrowed)
        failed: list[Failure] = []
        out_of_time: list[Cell | None] = []
        for cell in cells:
            finished = len(self.tested) == len(self.keys)
            if cell.type != "code" or cell.is_skipped or (finished and not self.whole):
                continue
            if cell.role == "test":
                answer = answer_above(cell, cells)
                hurried = cell.key in self.hurried or (cell.is_checked and answer in out_of_time)
                ending = self._test(number, cell, cells, names, failed, hurried)
                out_of_time += [answer] * (ending.limit == "time")
            else:
                ending = self._run_cell(cell, finished)
                is_unfilled = cell.is_stub or (cell.role == "answer" and not cell.filled)
                failed += [(cell, ending)] * (
                    (ending.failed or bool(ending.denied)) and not is_unfilled
                )
            self.endings[number, place_of(cell)] = ending
            if self.watched:
                self.opened |= self.session.opened()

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

    def _test(
        self,
        number: int,
        test: Cell,
        cells: list[Cell],
        names: Namespace,
        failed: list[Failure],
        hurried: bool,
    ) -> Ending:
        session, ending = self.session, Ending()
        seconds = self.limits.seconds_again if hurried else self.limits.seconds
        self.saw_hidden |= test.is_hidden
        if test.key not in self.inside:
            self._define(test, names.theirs, cells)
        if test.key in self.remember:
            self.tell("remember", test.key)
        if test.key in self.keys:
            ending, quotable = self._run_test(number, test, names, seconds)
            causes = [ending, *session.raised]
            causes += _causes(test, cells, causes, failed) if ending.failed and failed else []
            is_opaque = session.is_opaque or ending.limit in ("crash", "value")
            answer = answer_above(test, cells)
            self.tested[test.key] = Tested(
                test, answer, ending, quotable, failed[:], causes, session.spent, is_opaque
            )
        if test.key not in self.inside and not test.is_checked:
            computed = bound_by(each for each in statements(test.released) if not each.only_defines)
            if computed and computed & read_by(code_of(filter(is_theirs, cells))):
                session.run(test.released, seconds, theirs=False)  # a later answer uses its names
        return ending

    def _run_test(
        self, number: int, cell: Cell, names: Namespace, seconds: float
    ) -> tuple[Ending, bool]:
        if self.judge and cell.key in self.judge.keys:
            self.judge.catch_up(self.assignment.notebooks[number], cell, names, self.limits.seconds)
            ending, quotes_worker = self.judge.test(cell, names, seconds)
            is_own_words = bool(ending.check) and not quotes_worker
            return ending, is_own_words or not self.saw_hidden
        ending = run_inside(self.session, cell, cell.source, seconds, self.whole)
        if (ignored := self.assignment.ignored_stderr) and re.search(ignored, ending.stderr):
            ending.stderr = ending.complaint = ""
        return ending, not self.saw_hidden

    def _define(self, test: Cell, fetched: set[str], cells: list[Cell]) -> None:
        """What a test that the worker does not run would have defined there."""
        functions = frozenset().union(*(each.functions for each in cells))
        theirs = functions.union(*(each.variables for each in cells))  # the judge calls those
        # An answer may use a name, such as `math`, that only a visible test cell defines.
        found = [
            each
            for each in statements(test.released)
            if each.only_defines or (test.is_checked and each.binds and not each.reads & theirs)
            if "require" not in each.binds | each.reads
        ]
        if not test.is_checked:
            # A hidden test may replace an earlier answer, so that one mistake is not charged twice.
            defining = [each for each in statements(test.source) if each.only_defines]
            if swaps := bound_by(defining) & (fetched | functions):
                found += needed(defining, swaps, leave_alone=swaps)
        for statement in found:
            self.session.run(statement.code, self.limits.seconds, theirs=False, silent=True)


def run_inside(session: Session, test: Cell, code: str, seconds: float, draw: bool) -> Ending:
    if test.is_checked:  # `from numpy import *` brings another `require`
        session.run("from course_lib.checker import require", seconds, theirs=False, silent=True)
    return session.run(code, seconds, theirs=False, draw=draw)


def _causes(
    test: Cell, cells: list[Cell], own: list[Ending], failed: list[Failure]
) -> list[Ending]:
    """The endings of the cells that stopped before they had done something that the test needs."""
    answer, needs, causes = answer_above(test, cells), rests_on(test, cells), list[Ending]()
    for cell, ending in reversed(failed):
        undefined = {each.undefined for each in own + causes if each.undefined}
        code = statements(cell.source)
        unrun = [each for each in code if (each.node.end_lineno or 0) >= ending.at]
        wanted = undefined if cell.role == "given" and not cell.edited else undefined | needs
        only_shows = ending.failed and code and all(SHOWS.match(each.text) for each in unrun)
        is_answer = answer is not None and cell.slot == answer.slot and not only_shows
        if (
            (ending.failed and any(each.changes & wanted for each in unrun))
            or (undefined and (not code or UNSEEN_NAMES.search(cell.source)))
            or (is_answer and bool(cell.variables or not cell.functions or not code))
            or any(each.lacks_file for each in own + causes)
        ):
            causes.append(ending)
    return causes
