"""Runs the model answers, to see which tests are sound and which can be judged outside."""

import atexit
import dataclasses
import textwrap
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.mentions import mention
from course_tools.assignments.statements import statements
from course_tools.errors import CourseError
from course_tools.grading.attempt import Attempt, Tested
from course_tools.grading.cross_check import data_changed, repeated_outside
from course_tools.grading.judge import Judge
from course_tools.grading.judges_folder import JudgesFolder
from course_tools.grading.readings import Reading, notebooks_beside
from course_tools.grading.scoring import points_for
from course_tools.sandbox import launch
from course_tools.sandbox.ending import Ending
from course_tools.submissions.answers import is_filled

QUICK = 0.5  # seconds: a test that takes longer is not repeated for everyone
NO_MODEL = "The source has no model answers, so nothing shows that this test can be passed."


@dataclass
class Plan:
    """How each test of an assignment is marked."""

    assignment: Assignment
    confined: bool
    files: dict[str, Path | str]  # what a worker's folder starts with
    ordinary: set[str]  # run inside the worker
    checked: Judge | None = None  # for the `require` cells, which never enter it
    quick: Judge | None = None  # for the ordinary tests that can be repeated after a run
    outside: Callable[[], Judge | None] = lambda: None  # for those that a fresh kernel can serve
    borrowed: frozenset[str] = frozenset()  # the given data that the model answers change
    model: dict[str, Ending] = field(default_factory=dict)  # how the model answers end each test
    unsound: dict[str, str] = field(default_factory=dict)  # why they do not pass these

    def fails_alike(self, tested: Tested) -> bool:
        """Whether it failed just as the model does, which is settled once for the class."""
        key, ending = tested.cell.key, tested.ending
        if self.unsound.get(key, NO_MODEL) == NO_MODEL:
            return False
        model = self.model[key]
        return (ending.error, ending.text, ending.limit) == (model.error, model.text, model.limit)


_plans: dict[tuple[object, ...], Plan] = {}  # only the latest is kept
_folders = ExitStack()  # its judges' folder, which goes with the plan or with the process


def plan_for(assignment: Assignment, confined: bool) -> Plan:
    """Each process works this out for itself, which also shows that it has all that it needs."""
    if assignment.refused:
        raise CourseError(
            f"nbgrader_config.py sets {', '.join(assignment.refused)}, which this grader cannot "
            "honour. Take that out and run the command again."
        )
    key = assignment.fingerprint, assignment.folder, frozenset(assignment.private), confined
    if key not in _plans:
        if not assignment.folder.is_dir():
            raise CourseError(f"A grading process cannot see {assignment.folder}.")
        _plans.clear()
        _folders.close()
        _plans[key] = _work_out(assignment, confined, _new_folder(confined))
    return dataclasses.replace(_plans[key], assignment=assignment)


def _new_folder(confined: bool) -> str:
    home = launch.warm_parent(confined).home if launch.CAN_FORK else None
    folder = TemporaryDirectory(prefix=".judge-", dir=home, ignore_cleanup_errors=True)
    atexit.register(_folders.close)  # last, so it runs before tempfile's own, which warns
    return _folders.enter_context(folder)


def model_reading(assignment: Assignment) -> Reading:
    return [
        [dataclasses.replace(c, source=c.model, filled=True) if c.model else c for c in each.cells]
        for each in assignment.notebooks
    ]


def _work_out(assignment: Assignment, confined: bool, within: str) -> Plan:
    tests = {cell.key: cell for cell in assignment.cells if cell.role == "test"}
    ordinary = {key for key, cell in tests.items() if not cell.is_checked}
    ours = {n: path for n, path in assignment.data.items() if n not in assignment.editable}
    folder = JudgesFolder(assignment.name, ours | assignment.private, within)
    reading = model_reading(assignment)
    files: dict[str, Path | str] = {**assignment.data, **assignment.private}
    files |= notebooks_beside(assignment, reading)
    borrowed, quick = data_changed(reading), set[str]()

    def judge(keys: set[str]) -> Judge | None:
        return Judge(assignment, keys, folder) if keys else None

    def passes(tested: Tested) -> bool:
        model = first.tested[tested.cell.key].ending
        return points_for(tested.cell, tested.ending, model) == tested.cell.points

    def fit(tested: dict[str, Tested]) -> set[str]:
        return {key for key, each in tested.items() if passes(each) and each.seconds < QUICK}

    def find_quick(attempt: Attempt, number: int) -> None:
        keys = fit(attempt.tested) & ordinary & {c.key for c in assignment.notebooks[number].cells}
        # Leaving one test out can take from the next a name that it needs.
        while (some := judge(keys)) and keys != (
            keys := fit(repeated_outside(attempt, number, some, borrowed))
        ):
            pass
        quick.update(keys)

    @cache
    def outside() -> Judge | None:
        """A test that makes very many calls is too slow across the pipe."""
        keys = ordinary - unsound.keys()
        while some := judge(keys):
            run = Attempt(assignment, files, confined, (), some, borrowed=borrowed).run(reading)
            slow = {k for k in keys if run.tested[k].seconds > 2 + 3 * first.tested[k].seconds}
            if keys == (keys := {key for key in keys - slow if passes(run.tested[key])}):
                break
        return some

    checked, unsound, before = judge(tests.keys() - ordinary), dict[str, str](), None
    for _ in range(3):  # a worker may be killed from outside, or a timed test fail by chance
        quick.clear()
        first = Attempt(assignment, files, confined, ordinary, checked, watched=True)
        first.remember, first.afterwards = ordinary, find_quick
        unsound = {
            key: _fault(each, assignment)
            for key, each in first.run(reading).tested.items()
            if not passes(each) or each.ending.stderr.strip()
        }
        if not unsound or unsound.keys() == before:
            break
        before = unsound.keys()
    if launch.CAN_FORK:
        launch.warm_parent(confined).preload(first.modules)
    given: dict[str, Path | str] = dict(assignment.data)
    is_named = any(mention(n, tests[key].source)[0] for n in assignment.private for key in ordinary)
    is_opened = any(name.startswith((*first.opened,)) for name in assignment.private)
    if is_named or is_opened or "./" in first.opened or unsound.keys() & ordinary:
        given |= assignment.private
    model = {key: each.ending for key, each in first.tested.items()}
    return Plan(
        assignment,
        confined,
        given,
        ordinary,
        checked,
        judge(quick),
        outside,
        borrowed,
        model,
        unsound,
    )


def _fault(tested: Tested, assignment: Assignment) -> str:
    """Why the model answers do not pass a test."""
    ending, limits, answer = tested.ending, assignment.limits, tested.answer
    is_stub = answer and not (
        statements(answer.source)
        and is_filled(answer, dataclasses.replace(answer, source=answer.released))
    )
    if ending.failed and is_stub or any(e.error == "NotImplementedError" for e in tested.causes):
        return NO_MODEL
    if earlier := [each for each in tested.causes if any(each is e for _, e in tested.earlier)]:
        return f"With the model answers, an earlier cell fails: {earlier[-1].summary(limits)}"
    if ending.failed:
        return f"The model answers fail it: {ending.summary(limits)}"
    if said := textwrap.shorten(ending.stderr, 200, placeholder=" ..."):
        return f"With the model answers it writes to standard error, which nbgrader fails: {said}"
    return f"With the model answers {ending.summary(limits)}, which is read as its mark."
